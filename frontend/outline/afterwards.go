package outline

import (
	"go/ast"
	"go/types"
	"slices"
)

// An accumulator's value after an early exit is one that later iterations must
// not have touched, and so is not promised. The refusals
// here are for uses that are certain. One that is possible keeps a loop with a histogram in order.

// A total is what a loop accumulates into.
type total struct {
	*update
	shows       func(mention) bool
	isHistogram bool
	relatives   []*types.Var // the other variables by which it shows
}

func (k *kernel) totals() (all []total) {
	for _, a := range k.accumulators {
		all = append(all, total{update: a.update, shows: func(m mention) bool { return k.strayMention(a, []mention{m}) != nil }})
	}
	for _, h := range k.histograms {
		shows := func(m mention) bool { return k.mayMeet(m.place, h.place) && !k.isMeasured(m) && !k.isCleared(m) }
		all = append(all, total{update: h.update, shows: shows, isHistogram: true})
	}
	return all
}

func (k *kernel) isCleared(m mention) bool {
	call, ok := m.parent.(*ast.CallExpr)
	return ok && builtin(k.info, call) == "clear"
}

func (k *kernel) refuseUsesAfterExit() {
	for _, a := range k.totals() {
		for _, x := range k.exits {
			use := k.useIn(x.stmts, a)
			if use != nil && x.cautious { // the iteration could have read a running value there
				k.inOrder = k.spelling(a.target) + " is used on the way out of the loop"
				use = k.useIn(x.stmts[len(x.stmts)-1:], a)
			}
			if use == nil && slices.ContainsFunc(x.jumps, k.isBreak) {
				use = k.useIn(k.following(), a)
			}
			if use != nil {
				k.refuse(x.jumps[0].Pos(), "this leaves the loop early, and line %d then uses %s, which the loop accumulates; find where to stop in a loop of its own, and accumulate up to there",
					k.fset.Position(use.Pos()).Line, k.spelling(a.target))
				break
			}
			if a.isHistogram && k.mayBeUsedAfter(x, a) {
				k.inOrder = k.spelling(a.target) + " may be used after the loop is left early"
			}
		}
	}
}

// following is the statements after the loop in its list.
func (k *kernel) following() []ast.Stmt {
	var rest []ast.Stmt
	for _, outer := range k.enclosing {
		list := statementsOf(outer)
		if i := slices.IndexFunc(list, func(s ast.Stmt) bool { return within(k.outermost().loop.Pos(), s) }); i >= 0 {
			rest = list[i+1:]
		}
	}
	return rest
}

// statementsOf is the list that n holds, if it holds one.
func statementsOf(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// useIn finds where statements read a, as long as they run straight on and do not overwrite it.
func (k *kernel) useIn(stmts []ast.Stmt, a total) ast.Node {
	for _, s := range stmts {
		var evaluated ast.Node = s
		branches := true
		switch s := s.(type) {
		case *ast.AssignStmt, *ast.IncDecStmt, *ast.ExprStmt, *ast.DeclStmt:
			branches = false
		case *ast.ReturnStmt:
			if k.returnsUnnamed(s, a) {
				return s
			}
		case *ast.IfStmt:
			evaluated = s.Cond
		default:
			return nil
		}
		if slices.ContainsFunc(k.assignees(s), func(e ast.Expr) bool { return k.placeOf(e).holds(a.place) }) {
			return nil
		}
		for _, m := range k.reads(evaluated) {
			if a.shows(m) && !slices.Contains(k.assignees(s), m.expr) {
				return m.expr
			}
		}
		if branches {
			return nil
		}
	}
	return nil
}

// returnsUnnamed reports whether n is a bare return, and a is among the results.
func (k *kernel) returnsUnnamed(n ast.Node, a total) bool {
	s, ok := n.(*ast.ReturnStmt)
	isReturned := func(v *types.Var) bool { return isResult(k.signature, v) }
	return ok && s.Results == nil &&
		(isReturned(k.possibleHolder(a.target)) || !a.place.isFixed() && isReturned(a.place.root) || slices.ContainsFunc(a.relatives, isReturned))
}

func isResult(signature *types.Signature, v *types.Var) bool {
	return slices.Contains(slices.Collect(signature.Results().Variables()), v)
}
