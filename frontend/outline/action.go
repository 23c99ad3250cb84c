package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// An action is a piece of a loop's body that is kept or left out as one: a simple statement,
// the header of a compound one, one pair of a tuple assignment, or an exit.
type action struct {
	ast.Node            // the statement or exit
	parts    []ast.Node // what it evaluates itself
	targets  []ast.Expr // what it assigns to
	isPair   bool       // then parts are the target and its value
	isListed bool

	parent *action  // the compound statement around it, or nil
	loop   ast.Node // the outermost inner loop that it is, or is in
}

// actions takes the loop's body apart, in the order of its text.
func (k *kernel) actions() (all []*action) {
	var visit func(n ast.Node, parent *action, listed bool)
	visit = func(n ast.Node, parent *action, listed bool) {
		a := &action{Node: n, isListed: listed, parent: parent}
		if parent != nil {
			a.loop = parent.loop
		}
		if i := slices.IndexFunc(k.exits, func(x *exit) bool { return within(n.Pos(), x) }); i >= 0 {
			if a.Node = k.exits[i]; a.Pos() == n.Pos() {
				all = append(all, a)
			}
			return
		}
		switch n := n.(type) {
		case *ast.BlockStmt, *ast.CaseClause:
			for _, s := range statementsOf(n) {
				visit(s, parent, true)
			}
			return
		case *ast.AssignStmt:
			if n.Tok == token.ASSIGN && len(n.Lhs) > 1 && len(n.Lhs) == len(n.Rhs) {
				for i, target := range n.Lhs {
					all = append(all, &action{n, []ast.Node{target, n.Rhs[i]}, []ast.Expr{target}, true, listed, parent, a.loop})
				}
				return
			}
		case *ast.ForStmt, *ast.RangeStmt:
			if a.loop == nil {
				a.loop = n
			}
		}
		var nested []ast.Node
		a.parts, nested = takeApart(n)
		a.targets = k.assignees(n)
		for inner := range a.nodes() {
			if inner != n {
				a.targets = append(a.targets, k.assignees(inner)...)
			}
		}
		all = append(all, a)
		for _, s := range nested {
			visit(s, a, false)
		}
	}
	visit(k.body, nil, false)
	return all
}

// takeApart tells what a statement evaluates itself from the statements nested in it.
func takeApart(s ast.Node) (parts, nested []ast.Node) {
	var clauses []ast.Stmt
	switch s := s.(type) {
	case *ast.IfStmt:
		parts, nested = []ast.Node{s.Init, s.Cond}, []ast.Node{s.Body, s.Else}
	case *ast.ForStmt:
		parts, nested = []ast.Node{s.Init, s.Cond, s.Post}, []ast.Node{s.Body}
	case *ast.RangeStmt:
		parts, nested = []ast.Node{s.Key, s.Value, s.X}, []ast.Node{s.Body}
	case *ast.SwitchStmt:
		parts, clauses = []ast.Node{s.Init, s.Tag}, s.Body.List
	case *ast.TypeSwitchStmt:
		parts, clauses = []ast.Node{s.Init, s.Assign}, s.Body.List
	case *ast.LabeledStmt:
		nested = []ast.Node{s.Stmt}
	default:
		parts = []ast.Node{s}
	}
	for _, clause := range clauses {
		nested = append(nested, clause)
		for _, e := range clause.(*ast.CaseClause).List {
			parts = append(parts, e)
		}
	}
	isAbsent := func(n ast.Node) bool { return n == nil }
	return slices.DeleteFunc(parts, isAbsent), slices.DeleteFunc(nested, isAbsent)
}

// nodes yields all that a's parts are made of.
func (a *action) nodes() iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for _, part := range a.parts {
			for n := range ast.Preorder(part) {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// covers reports whether pos is in one of a's parts.
func (a *action) covers(pos token.Pos) bool {
	return slices.ContainsFunc(a.parts, func(part ast.Node) bool { return within(pos, part) })
}

// privates is the iteration's own variables, constants and types that a names.
func (k *kernel) privates(a *action) (all []types.Object) {
	for _, part := range a.parts {
		for _, obj := range k.mentions(part) {
			if k.isPrivate(obj) {
				all = append(all, obj)
			}
		}
	}
	return all
}

// callsOut reports whether a runs code that may read or write more than its text shows.
func (k *kernel) callsOut(a *action) bool {
	if loop, ok := a.Node.(*ast.RangeStmt); ok && is[*types.Signature](k.info.TypeOf(loop.X)) {
		return true
	}
	for n := range a.nodes() {
		if call, ok := n.(*ast.CallExpr); ok && !k.isArithmetic(call) {
			return true
		}
	}
	return false
}

// isArithmetic reports whether a call does nothing but compute from its arguments, or append to a filter.
func (k *kernel) isArithmetic(call *ast.CallExpr) bool {
	if callee := typeutil.StaticCallee(k.info, call); callee != nil && callee.Pkg() != nil {
		return slices.Contains([]string{"math", "math/bits", "math/cmplx"}, callee.Pkg().Path())
	}
	switch builtin(k.info, call) {
	case "":
		return k.info.Types[call.Fun].IsType()
	case "append":
		return k.accumulatorAt(call.Args[0]) != nil
	case "copy", "clear", "delete":
		return false
	}
	return true
}

// accumulatorAt is the accumulator that e is, or nil.
func (k *kernel) accumulatorAt(e ast.Expr) *accumulator {
	p := k.placeOf(e)
	if i := slices.IndexFunc(k.accumulators, func(a *accumulator) bool { return a.place.is(p) }); i >= 0 {
		return k.accumulators[i]
	}
	return nil
}
