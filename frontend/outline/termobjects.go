package outline

import (
	"go/ast"
	"go/types"
	"slices"
)

// Regrouping is about values. This file finds the terms that are objects, which programs can tell from their copies.

// reviewTermObjects keeps the loop in order if regrouping would make such a term twice, or have a combiner write to it.
func (k *kernel) reviewTermObjects() {
	scanned := withCompanions(k.scans()...)
	for _, a := range k.accumulators {
		for _, u := range a.updates {
			switch term := u.kept(); {
			case term == nil:
			case slices.Contains(scanned, a) && k.mayBeNew(term, nil):
				k.inOrder = "a running value may keep " + k.spelling(term) + ", an object that its iteration makes"
			case u.call != nil && k.hasSideEffect(u.call) && k.isHeldElsewhere(term, u):
				k.inOrder = "the combiner of " + k.spelling(a.target) + " writes to an operand, and the loop has another use for " + k.spelling(term)
			}
		}
	}
}

// kept is the operand that u may leave in its target as it is, or nil.
func (u *update) kept() ast.Expr {
	if u.form == extreme || u.form == companion {
		assign := u.stmt.(*ast.AssignStmt)
		return assign.Rhs[slices.Index(assign.Lhs, u.target)]
	}
	return u.term
}

// mayBeNew reports whether e may refer to an object of the iteration. The variables in followed are being looked at already.
func (k *kernel) mayBeNew(e ast.Expr, followed []*types.Var) bool {
	isNew := func(e ast.Expr) bool { return k.mayBeNew(e, followed) }
	if pair, ok := e.(*ast.KeyValueExpr); ok {
		return isNew(pair.Value)
	}
	if operand := k.addressed(ast.Unparen(e)); operand != nil {
		return k.isPrivateTarget(operand) || !k.isShared(k.traced(operand))
	}
	if t := k.info.TypeOf(e); isPlainData(t) || k.info.Types[e].IsNil() || k.isShared(k.traced(e)) {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SliceExpr:
		return isNew(e.X)
	case *ast.CompositeLit:
		return !is[*types.Struct](k.info.TypeOf(e)) || slices.ContainsFunc(e.Elts, isNew)
	case *ast.Ident:
		v := variable(k.info, e)
		if slices.Contains(followed, v) {
			return false
		}
		followed = append(followed, v)
		return !k.isSteady(v) && (k.exposed[v] || !isPointerOrSlice(v.Type())) || slices.ContainsFunc(k.valuesOf(v), isNew)
	}
	return true
}

// isHeldElsewhere reports whether the loop passes on a reference that term also has, outside the update u.
func (k *kernel) isHeldElsewhere(term ast.Expr, u *update) bool {
	holders := k.referents(term)
	return slices.ContainsFunc(k.reads(k.body), func(m mention) bool {
		assign, _ := m.parent.(*ast.AssignStmt)
		isAssigned := assign != nil && slices.Contains(assign.Lhs, m.expr)
		return slices.Contains(holders, m.place.root) && k.isPrivate(m.place.root) && !within(m.expr.Pos(), u.stmt) &&
			!isAssigned && !k.isMeasured(m) && (mayRefer(k.info.TypeOf(m.expr)) || k.addressed(m.parent) == m.expr)
	}) || k.isUpdatedRepeatedly(u, holders)
}

// isUpdatedRepeatedly reports whether an inner loop gives u one of the iteration's variables more than once.
func (k *kernel) isUpdatedRepeatedly(u *update, holders []*types.Var) bool {
	return slices.ContainsFunc(u.stack, func(n ast.Node) bool {
		return IsLoop(n) && slices.ContainsFunc(holders, func(v *types.Var) bool { return k.isPrivate(v) && !within(v.Pos(), n) })
	})
}
