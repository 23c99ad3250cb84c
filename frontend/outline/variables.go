package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
)

func within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }

// variable is the variable that e names, perhaps with its package, or nil.
func variable(info *types.Info, e ast.Expr) *types.Var {
	e = ast.Unparen(e)
	if selector, ok := e.(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	if id, ok := e.(*ast.Ident); ok && id.Name != "_" {
		if v, ok := info.ObjectOf(id).(*types.Var); ok && !v.IsField() {
			return v
		}
	}
	return nil
}

func isGlobal(obj types.Object) bool { return obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() }

// holder is the variable that e is, or is a part of; nil if a pointer or slice may lead to e.
func holder(info *types.Info, e ast.Expr) *types.Var { return holderBy(is[*types.Array], info, e) }

// possibleHolder is holder for whichever instance makes arrays of the type parameters on the way to e.
func (f *function) possibleHolder(e ast.Expr) *types.Var {
	return holderBy(func(t types.Type) bool {
		return slices.ContainsFunc(f.instances, func(args []types.Type) bool { return canBe[*types.Array](f.substitute(t, args)) })
	}, f.info, e)
}

func holderBy(isArray func(types.Type) bool, info *types.Info, e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if selection := info.Selections[e]; selection != nil {
			if selection.Indirect() {
				return nil
			}
			return holderBy(isArray, info, e.X)
		}
	case *ast.IndexExpr:
		if isArray(info.TypeOf(e.X)) {
			return holderBy(isArray, info, e.X)
		}
	}
	return variable(info, e)
}

// assignees is what n itself assigns to, leaving out the variables that it declares.
func (f *function) assignees(n ast.Node) []ast.Expr {
	var all []ast.Expr
	switch n := n.(type) {
	case *ast.AssignStmt:
		all = slices.Clone(n.Lhs)
	case *ast.IncDecStmt:
		all = []ast.Expr{n.X}
	case *ast.RangeStmt:
		all = []ast.Expr{n.Key, n.Value}
	}
	return slices.DeleteFunc(all, func(e ast.Expr) bool {
		id, named := e.(*ast.Ident)
		return e == nil || named && f.info.Uses[id] == nil
	})
}

// assignment is the targets to which n gives values, and the expressions that those come from: one for each, or one for all.
func assignment(n ast.Node) (targets, values []ast.Expr) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs, n.Rhs
	case *ast.RangeStmt:
		return present(n.Key, n.Value), []ast.Expr{n.X}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			if n.Values != nil {
				targets = append(targets, name)
			}
		}
		return targets, n.Values
	}
	return nil, nil
}

// addressed is the operand whose address n takes, openly or not, or nil.
func (f *function) addressed(n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return n.X
		}
	case *ast.SliceExpr:
		if is[*types.Array](f.info.TypeOf(n.X)) {
			return n.X
		}
	case *ast.SelectorExpr:
		if s := f.info.Selections[n]; s != nil && s.Kind() == types.MethodVal && !is[*types.Pointer](s.Recv()) {
			if receiver := s.Obj().(*types.Func).Signature().Recv(); is[*types.Pointer](receiver.Type()) {
				return n.X
			}
		}
	}
	return nil
}

func (f *function) exposedVariables() map[*types.Var]bool { return f.exposedIn(f.decl.Body) }

// exposedIn is the variables whose address some code takes, or which a func literal in it captures and assigns.
func (f *function) exposedIn(code ast.Node) map[*types.Var]bool {
	exposed := map[*types.Var]bool{}
	ast.PreorderStack(code, nil, func(n ast.Node, stack []ast.Node) bool {
		if operand := f.addressed(n); operand != nil {
			exposed[f.possibleHolder(operand)] = true
		}
		for _, e := range f.assignees(n) {
			v := f.possibleHolder(e)
			if v != nil && slices.ContainsFunc(stack, func(outer ast.Node) bool { return isFuncLit(outer) && !within(v.Pos(), outer) }) {
				exposed[v] = true
			}
		}
		return true
	})
	return exposed
}

func isFuncLit(n ast.Node) bool {
	_, ok := n.(*ast.FuncLit)
	return ok
}

// mentions yields the objects that n names, with the identifiers that name them.
func (f *function) mentions(n ast.Node) iter.Seq2[*ast.Ident, types.Object] {
	return func(yield func(*ast.Ident, types.Object) bool) {
		for n := range ast.Preorder(n) {
			if id, ok := n.(*ast.Ident); ok && f.info.Uses[id] != nil && !yield(id, f.info.Uses[id]) {
				return
			}
		}
	}
}

func (f *function) isMentioned(obj types.Object, n ast.Node) bool {
	for _, other := range f.mentions(n) {
		if other == obj {
			return true
		}
	}
	return false
}

func (f *function) isConstant(e ast.Expr) bool { return f.info.Types[e].Value != nil }

// builtin is the name of the built-in function that call calls, or "".
func builtin(info *types.Info, call *ast.CallExpr) string {
	if id, ok := ast.Unparen(call.Fun).(*ast.Ident); ok {
		if b, ok := info.Uses[id].(*types.Builtin); ok {
			return b.Name()
		}
	}
	return ""
}

// runsCode reports whether evaluating e takes more than loads and arithmetic.
func (f *function) runsCode(e ast.Node) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return true
			}
		case *ast.CallExpr:
			if !f.info.Types[n.Fun].IsType() && !slices.Contains([]string{"len", "cap", "min", "max"}, builtin(f.info, n)) {
				return true
			}
		}
	}
	return false
}

// same reports whether two expressions are written alike.
func (f *function) same(a, b ast.Expr) bool {
	return f.tokens(ast.Unparen(a)) == f.tokens(ast.Unparen(b))
}
