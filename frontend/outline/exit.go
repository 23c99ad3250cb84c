package outline

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// An exit is a way out of a kernel loop: statements that always end in a
// return, or in a jump to outside the loop. Many iterations may reach one, but
// only the first counts. So an iteration merely records which exit it has
// reached, with the values of its own that are needed there, and the stub runs
// the statements, once.
type exit struct {
	stmts   []ast.Stmt
	jumps   []ast.Stmt // those in stmts that leave the loop
	scope   *types.Scope
	parcels []*parcel

	cautious bool // its text does not show that the first statement changes what outlives the loop
}

// A parcel is a field of the exit record, with a variable of the iteration or the value of a result.
type parcel struct {
	field string
	typ   types.Type

	variable  *types.Var
	byAddress bool     // since other parcels may point to the variable
	result    ast.Expr // shared by the parcels of a call with several results
}

func (x *exit) Pos() token.Pos { return x.stmts[0].Pos() }
func (x *exit) End() token.Pos { return x.stmts[len(x.stmts)-1].End() }

// isOnWayOut reports whether n is part of an exit.
func (k *kernel) isOnWayOut(n ast.Node) bool {
	return slices.ContainsFunc(k.exits, func(x *exit) bool { return within(n.Pos(), x) })
}

// isHostsPart reports whether n is part of an exit, and no iteration evaluates it.
func (k *kernel) isHostsPart(n ast.Node) bool {
	return slices.ContainsFunc(k.exits, func(x *exit) bool {
		evaluated := func(p *parcel) bool { return p.result != nil && p.result.Pos() < n.End() && n.Pos() < p.result.End() }
		return within(n.Pos(), x) && !slices.ContainsFunc(x.parcels, evaluated)
	})
}

// findExits gives each jump out of the loop an exit, which starts as late as it can.
func (k *kernel) findExits() {
	ast.Inspect(k.body, func(n ast.Node) bool {
		if n == nil || isFuncLit(n) || k.isOnWayOut(n) {
			return false
		}
		k.findWayOut(statementsOf(n), k.info.Scopes[n])
		switch n := n.(type) {
		case *ast.ReturnStmt:
			k.exits = append(k.exits, &exit{stmts: []ast.Stmt{n}, jumps: []ast.Stmt{n}, parcels: k.results(n)})
		case *ast.BranchStmt:
			if k.isLeaving(n) {
				k.exits = append(k.exits, &exit{stmts: []ast.Stmt{n}, jumps: []ast.Stmt{n}})
			}
		}
		return true
	})
	slices.SortFunc(k.exits, func(a, b *exit) int { return int(a.Pos() - b.Pos()) })

	fields := &namer{taken: map[string]bool{wayField: true}, chosen: map[string]string{}}
	for _, x := range k.exits {
		for i, p := range x.parcels {
			if p.variable != nil {
				p.field = fields.nameFor(fmt.Sprint("variable", p.variable.Pos(), p.typ), p.variable.Name())
			} else {
				p.field = fields.nameFor(fmt.Sprint("result", x.Pos(), i), fmt.Sprint("result", i+1))
			}
		}
	}
}

// reviewIterators looks for exits from a range over a func. That func goes on
// after the exit's statements, but on a device before them, since they are the host's.
func (k *kernel) reviewIterators() {
	for n := range ast.Preorder(k.body) {
		loop, ok := n.(*ast.RangeStmt)
		if !ok || !is[*types.Signature](k.info.TypeOf(loop.X)) {
			continue
		}
		if slices.ContainsFunc(k.reads(loop.Body), func(m mention) bool { return k.isHostsPart(m.expr) && k.mayIteratorReach(loop.X, m) }) {
			k.inOrder = "the way out of a range over a func uses memory that the func may use afterwards"
		}
	}
}

// mayIteratorReach is false for a variable that holds a plain value or an error, unless the iterator may have its address.
func (k *kernel) mayIteratorReach(iterator ast.Expr, m mention) bool {
	root := m.place.root
	switch {
	case m.place.indirections() > 0 || mayRefer(k.info.TypeOf(m.expr)):
		return true
	case isGlobal(root):
		return !k.isSentinel(root)
	}
	return k.exposed[root] && (!k.isPrivate(root) || k.referents(iterator) != nil || k.isMentioned(root, iterator))
}

func (k *kernel) isLeaving(s ast.Stmt) bool { return slices.Contains(k.leaving, s) }

// findWayOut adds an exit if the list ends with statements that may change what outlives the loop, and then leave it.
func (k *kernel) findWayOut(list []ast.Stmt, scope *types.Scope) {
	if !k.leavesAtEnd(list) {
		return
	}
	first := len(list)
	for first > 0 && k.isSelfContained(list[first-1]) {
		first--
	}
	for ; first < len(list); first++ {
		target, calls := k.sharedEffect(list[first])
		x := &exit{stmts: list[first:], scope: scope, cautious: target == nil && !calls}
		if x.cautious && k.isPrivateStatement(list[first]) {
			continue
		}
		x.jumps = slices.DeleteFunc(slices.Clone(k.leaving), func(s ast.Stmt) bool { return !within(s.Pos(), x) })
		obstacle := k.pack(x)
		if obstacle == nil {
			k.exits = append(k.exits, x)
			return
		}
		if target != nil {
			k.refuse(obstacle.Pos(), "%s cannot be handed to the host, which takes over where the loop assigns %s on its way out; use it before line %d, and keep the outcome in a variable",
				obstacle.Name, k.spelling(target), k.fset.Position(x.Pos()).Line)
			return
		}
		k.stranded = append(k.stranded, list[first])
	}
}

// leavesAtEnd reports whether control never gets past the last statement, except by jumps inside the loop.
func (k *kernel) leavesAtEnd(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	switch s := list[len(list)-1].(type) {
	case *ast.BlockStmt:
		return k.leavesAtEnd(s.List)
	case *ast.IfStmt:
		return s.Else != nil && k.leavesAtEnd(s.Body.List) && k.leavesAtEnd([]ast.Stmt{s.Else})
	case *ast.SwitchStmt:
		return k.leavesInAllCases(s.Body)
	case *ast.TypeSwitchStmt:
		return k.leavesInAllCases(s.Body)
	default:
		return k.isLeaving(s)
	}
}

func (k *kernel) leavesInAllCases(body *ast.BlockStmt) (hasDefault bool) {
	for _, s := range body.List {
		clause := s.(*ast.CaseClause)
		if !k.leavesAtEnd(clause.Body) || !k.isSelfContained(clause) {
			return false
		}
		hasDefault = hasDefault || clause.List == nil
	}
	return hasDefault
}

// isSelfContained reports whether the only jumps into or out of s are those that leave the loop.
func (k *kernel) isSelfContained(s ast.Stmt) bool {
	contained := true
	ast.PreorderStack(s, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.LabeledStmt:
			contained = false
		case *ast.BranchStmt:
			caught := n.Label == nil && slices.ContainsFunc(stack, func(outer ast.Node) bool { return catches(outer, n) })
			contained = contained && (caught || k.isLeaving(n))
		}
		return !isFuncLit(n)
	})
	return contained
}

// isPrivateStatement reports whether s and its callees certainly change nothing but the iteration's own memory.
func (k *kernel) isPrivateStatement(s ast.Stmt) bool {
	stores := k.storesIn(s)
	return !stores.areSeen() && !stores.unseen
}

// sharedEffect finds in s an assignment to memory that plainly outlives the loop, and
// whether it calls, for its effect alone, the package's own code or a built-in.
// Branches that leave by themselves do not count.
func (k *kernel) sharedEffect(s ast.Stmt) (target ast.Expr, calls bool) {
	ast.Inspect(s, func(n ast.Node) bool {
		for _, e := range k.assignees(n) {
			if target == nil && k.isShared(k.placeOf(e)) {
				target = e
			}
		}
		if s, ok := n.(*ast.ExprStmt); ok {
			if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok {
				callee := typeutil.Callee(k.info, call)
				calls = calls || callee == nil || callee.Pkg() == nil || callee.Pkg() == k.pkg.Types
			}
		}
		return !k.leavesAtEnd(statementsOf(n))
	})
	return target, calls
}

// pack gives x a parcel for each variable of the iteration that it uses. It returns a name that cannot have one, or nil.
func (k *kernel) pack(x *exit) (obstacle *ast.Ident) {
	for _, s := range x.stmts {
		for id, obj := range k.mentions(s) {
			if !k.isPrivate(obj) || within(obj.Pos(), x) || slices.ContainsFunc(k.axes, func(a *axis) bool { return a.outlives && a.counter == obj }) {
				continue
			}
			v, isVar := obj.(*types.Var)
			if !isVar || v.IsField() || !k.canCross(v.Type()) || k.exposed[v] && isRedeclared(id, s) || x.cautious && k.mayHoldClosure(v) {
				return id
			}
			if !slices.ContainsFunc(x.parcels, func(p *parcel) bool { return p.variable == v }) {
				p := &parcel{typ: v.Type(), variable: v, byAddress: k.exposed[v]}
				if p.byAddress {
					p.typ = types.NewPointer(p.typ)
				}
				x.parcels = append(x.parcels, p)
			}
		}
	}
	return nil
}

func isRedeclared(id *ast.Ident, s ast.Stmt) bool {
	assign, ok := s.(*ast.AssignStmt)
	return ok && assign.Tok == token.DEFINE && slices.Contains(assign.Lhs, ast.Expr(id))
}

// canCross reports whether the exit record can have a field of type t.
func (k *kernel) canCross(t types.Type) bool { return k.canName(t) && !is[*types.Signature](t) }

// mayHoldClosure reports whether v may lead to a func value that the iteration has made.
func (k *kernel) mayHoldClosure(v *types.Var) bool {
	return !k.isShared(k.trace(place{root: v})) && leadsToFunc(v.Type(), map[types.Type]bool{})
}

func leadsToFunc(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t := core(t).(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return leadsToFunc(v.Type(), seen) })
	case interface{ Elem() types.Type }:
		return leadsToFunc(t.Elem(), seen)
	}
	return is[*types.Signature](t)
}

func (k *kernel) canName(t types.Type) bool {
	trial := speller{function: k.function, foreign: (*types.TypeName).Name}
	_, ok := trial.spell(t, k.body.Lbrace)
	return ok
}

// results has parcels for the operands of a return that take an iteration to evaluate.
func (k *kernel) results(s *ast.ReturnStmt) (parcels []*parcel) {
	for _, e := range s.Results {
		if !k.needsIteration(e) {
			continue
		}
		values := []types.Type{types.Default(k.info.TypeOf(e))}
		if tuple, ok := values[0].(*types.Tuple); ok {
			values = nil
			for v := range tuple.Variables() {
				values = append(values, v.Type())
			}
		}
		for i, t := range values {
			if !k.canName(t) {
				t = k.signature.Results().At(slices.Index(s.Results, e) + i).Type()
			}
			parcels = append(parcels, &parcel{typ: t, result: e})
		}
	}
	return parcels
}

func (k *kernel) needsIteration(e ast.Expr) bool {
	for _, obj := range k.mentions(e) {
		if k.isPrivate(obj) && !within(obj.Pos(), e) {
			return true
		}
	}
	return k.runsCode(e) && !k.isConstant(e) && !isFuncLit(ast.Unparen(e))
}
