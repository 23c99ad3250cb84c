package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// matchExtreme matches if v < m { m, at = v, i }, whose condition may have
// further terms joined by &&. It returns m's update and its companions'.
func (k *kernel) matchExtreme(branch *ast.IfStmt) []*update {
	var all []*update
	var values []ast.Expr
	for _, s := range branch.Body.List {
		assign, ok := s.(*ast.AssignStmt)
		if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != len(assign.Rhs) {
			return nil
		}
		for _, target := range assign.Lhs {
			all = append(all, k.newUpdate(target))
		}
		values = append(values, assign.Rhs...)
	}
	for i, u := range all {
		if !k.isShared(u.place) || !k.matchComparison(u, values[i], branch.Cond) {
			continue
		}
		if !u.place.isFixed() {
			return []*update{u} // the iteration's own, or a histogram
		}
		if branch.Else != nil || slices.ContainsFunc(all, func(c *update) bool {
			return !k.isShared(c.place) || !c.place.isFixed() || c != u && c.place.is(u.place)
		}) {
			return nil
		}
		u.branch, u.speculatedTo = branch, branch.End()
		for _, c := range all {
			if c != u {
				c.operator, c.key = operator{form: companion}, u
			}
		}
		return all
	}
	return nil
}

// matchComparison looks in cond for the comparison of u's target with the value that it is assigned.
func (k *kernel) matchComparison(u *update, value, cond ast.Expr) bool {
	e, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	switch {
	case !ok:
		return false
	case e.Op == token.LAND:
		return k.matchComparison(u, value, e.X) || k.matchComparison(u, value, e.Y)
	case e.Op == token.NEQ || mirrored[e.Op] == token.ILLEGAL:
		return false
	}
	return k.matchSides(u, value, e.X, e.Op, e.Y) || k.matchSides(u, value, e.Y, mirrored[e.Op], e.X)
}

// matchSides matches: term test best, where best is u's target or one of its fields.
func (k *kernel) matchSides(u *update, value, term ast.Expr, test token.Token, best ast.Expr) bool {
	field := ""
	if !k.same(best, u.target) {
		selector, ok := ast.Unparen(best).(*ast.SelectorExpr)
		if !ok || !k.same(selector.X, u.target) || !k.isFieldOf(value, selector, term) {
			return false
		}
		field = "." + selector.Sel.Name
	} else if !k.same(term, value) {
		return false
	}
	u.speculatedFrom = max(term.End(), best.End())
	if field != "" {
		best = ast.Unparen(best).(*ast.SelectorExpr).X
	}
	u.operator, u.field, u.uses = operator{extreme, test, field}, field, append(u.uses, best)
	return true
}

// isFieldOf reports whether term is the field of value that selector selects from another struct.
func (k *kernel) isFieldOf(value ast.Expr, selector *ast.SelectorExpr, term ast.Expr) bool {
	selection := k.info.Selections[selector]
	if selection == nil || selection.Kind() != types.FieldVal || selection.Indirect() {
		return false
	}
	literal, ok := ast.Unparen(value).(*ast.CompositeLit)
	if !ok {
		compared, ok := ast.Unparen(term).(*ast.SelectorExpr)
		return ok && compared.Sel.Name == selector.Sel.Name && k.same(compared.X, value)
	}
	for i, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if k.same(pair.Key, selector.Sel) {
				return k.same(pair.Value, term)
			}
		} else if slices.Equal(selection.Index(), []int{i}) {
			return k.same(element, term)
		}
	}
	return false
}
