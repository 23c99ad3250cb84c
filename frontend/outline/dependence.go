package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// The refusals here are for dependences that show in the loop's own text, where
// the message can say how to rewrite it. The passes find the rest.

// admit reports whether a is an accumulator, and refuses it if it cannot be an ordinary store either.
func (k *kernel) admit(a *accumulator, mentions []mention) bool {
	i := slices.IndexFunc(a.updates, func(u *update) bool { return u.form != store })
	if i < 0 {
		k.refuseSharedStore(a, mentions)
		return false
	}
	first, name := a.updates[i], k.spelling(a.target)
	if !k.Reduce {
		if !k.Unchecked && !k.isOneIteration(a) && first.form != companion {
			k.refuse(first.stmt.Pos(), "all iterations accumulate into %s, which parallel does not allow; use //gokernel:reduce, or declare it inside the loop", name)
		}
		return false
	}
	before := len(k.problems)
	for _, u := range a.updates {
		k.asConcatenation(u)
	}
	for _, u := range a.updates {
		switch {
		case u.operator != first.operator:
			k.refuse(u.stmt.Pos(), "%s is accumulated in another way on line %d, and the two cannot be regrouped; give it one operator",
				name, k.fset.Position(first.stmt.Pos()).Line)
		case u.form == infix && mayBe(a.typ, types.IsString):
			k.refuse(u.stmt.Pos(), "this joins strings to both ends of %s, or in parentheses; write %[1]s += text, or %[1]s = text + %[1]s", name)
		case u.form == custom && !standsAlone(u):
			k.refuse(u.stmt.Pos(), "this accumulation into %s shares its statement; give it one of its own", name)
		}
	}
	return len(k.problems) == before && k.findReadings(a, mentions)
}

// standsAlone reports whether a block could take the place of u's statement.
func standsAlone(u *update) bool {
	return len(u.stmt.(*ast.AssignStmt).Lhs) == 1 && isListed(u.stack[len(u.stack)-1])
}

// isListed reports whether the statements directly in parent are in a list, not in a header.
func isListed(parent ast.Node) bool {
	switch parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.LabeledStmt:
		return true
	}
	return false
}

// strayMention is a mention of a's place that is not part of an update of it, or nil.
func (k *kernel) strayMention(a *accumulator, mentions []mention) *mention {
	for _, m := range mentions {
		if slices.ContainsFunc(a.updates, func(u *update) bool { return u.includes(m.expr) }) || k.isAliasDefinition(m.expr) {
			continue
		}
		if a.place.contains(m.place) || m.place.holds(a.place) && !isLent(m) {
			return &m
		}
	}
	return nil
}

// isAliasDefinition reports whether e is the &x of c := &x, whose uses are mentions themselves.
func (k *kernel) isAliasDefinition(e ast.Expr) bool {
	for v, definition := range k.definitions {
		if definition == e && k.aliased(v) != nil && k.placeOf(e).isAddress() {
			return true
		}
	}
	return false
}

// isLent reports whether a struct or array is handed to other code, which may well use only
// its other parts. The runtime keeps the loop in order if it does touch an accumulator.
func isLent(m mention) bool {
	switch m.parent.(type) {
	case *ast.CallExpr, *ast.SelectorExpr, *ast.SliceExpr:
		return true
	}
	return false
}

// refuseSharedStore refuses a place that iterations pass values through, or that all of them assign.
func (k *kernel) refuseSharedStore(a *accumulator, mentions []mention) {
	if k.Unchecked || k.isOneIteration(a) {
		return
	}
	name := k.spelling(a.target)
	for _, u := range a.updates {
		assign, ok := u.stmt.(*ast.AssignStmt)
		if ok && (assign.Tok != token.ASSIGN || k.strayMention(a, k.reads(assign)) != nil) {
			k.refuse(u.stmt.Pos(), "each iteration computes %s from what the one before left there, in a way that cannot be regrouped; under reduce, use one operator (+, *, &, |, ^, &&, ||, min, max) or an associative combine(%[1]s, v)", name)
			return
		}
	}
	switch m := k.strayMention(a, mentions); {
	case m != nil && k.isInCondition(m.expr, a.update):
		k.refuse(a.stmt.Pos(), "whether an iteration assigns %s depends on what earlier ones assigned; under reduce, write an extreme as if v < m { m, at = v, i }, with only assignments inside and no else", name)
	case m != nil || slices.ContainsFunc(a.updates, k.isUnconditional):
		k.refuse(a.stmt.Pos(), "iterations assign %s, which all of them share; declare it inside the loop, or give each its own element", name)
	case slices.ContainsFunc(a.updates, k.mayPrecedeExit):
		k.refuse(a.stmt.Pos(), "iterations after the one that leaves the loop may assign %s too; keep the value in a variable of the iteration, and assign it just before the break or return", name)
	}
}

// mayPrecedeExit reports whether u looks like a step on the way out that is not part of an exit:
// a later statement of its list leaves the loop, or breaks from an inner one.
func (k *kernel) mayPrecedeExit(u *update) bool {
	if k.leaving == nil {
		return false
	}
	for n := range ast.Preorder(u.stack[len(u.stack)-1]) {
		jump, isJump := n.(*ast.BranchStmt)
		if s, ok := n.(ast.Stmt); ok && n.Pos() > u.stmt.Pos() && (k.isLeaving(s) || isJump && jump.Tok != token.CONTINUE) {
			return true
		}
	}
	return false
}

// refuseMapWrites refuses changes to a map that all iterations share: whatever the key, they write the same memory.
func (k *kernel) refuseMapWrites() {
	ast.PreorderStack(k.body, nil, func(n ast.Node, stack []ast.Node) bool {
		s, isStmt := n.(ast.Stmt)
		if !isStmt || k.Unchecked || k.isHostsPart(n) {
			return true
		}
		for _, m := range k.changedMaps(s) {
			p, once := k.placeOf(m), &accumulator{updates: []*update{{stmt: s, stack: stack}}}
			if k.isShared(p) && p.isFixed() && !k.isOneIteration(once) {
				k.refuse(m.Pos(), "iterations change the map %s, which all of them share; give each its own element of a slice, and fill the map after the loop, or under reduce accumulate as in %[1]s[key] += v", k.spelling(m))
			}
		}
		return true
	})
}

// changedMaps is the maps that s itself assigns to, deletes from or clears.
func (k *kernel) changedMaps(s ast.Stmt) (all []ast.Expr) {
	for _, target := range k.assignees(s) {
		if element, ok := ast.Unparen(target).(*ast.IndexExpr); ok && k.histogramOf(target) == nil {
			all = append(all, element.X)
		}
	}
	if s, ok := s.(*ast.ExprStmt); ok {
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok && slices.Contains([]string{"delete", "clear"}, builtin(k.info, call)) {
			all = append(all, call.Args[0])
		}
	}
	return slices.DeleteFunc(all, func(e ast.Expr) bool { return !is[*types.Map](k.info.TypeOf(e)) })
}

func (k *kernel) isInCondition(e ast.Expr, u *update) bool {
	return slices.ContainsFunc(u.stack, func(n ast.Node) bool {
		branch, ok := n.(*ast.IfStmt)
		return ok && within(e.Pos(), branch.Cond)
	})
}

// isUnconditional reports whether every iteration reaches u, unless it leaves the loop.
func (k *kernel) isUnconditional(u *update) bool {
	for n := range ast.Preorder(k.body) {
		if jump, ok := n.(*ast.BranchStmt); ok && !k.isLeaving(jump) && n.Pos() < u.stmt.Pos() {
			return false
		}
	}
	return len(u.stack) == 1
}

// isOneIteration reports whether each update of a is under conditions like i == k on all the counters.
func (k *kernel) isOneIteration(a *accumulator) bool {
	for _, u := range a.updates {
		for _, axis := range k.axes {
			if !slices.ContainsFunc(conditions(u), func(cond ast.Expr) bool { return k.pins(cond, axis.counter) }) {
				return false
			}
		}
	}
	return true
}

// conditions is what must be true for u to be reached, as far as the statements around it say.
func conditions(u *update) []ast.Expr {
	var all []ast.Expr
	for i, n := range u.stack {
		switch n := n.(type) {
		case *ast.IfStmt:
			if within(u.stmt.Pos(), n.Body) {
				all = append(all, n.Cond)
			}
		case *ast.CaseClause:
			if choice, ok := u.stack[i-2].(*ast.SwitchStmt); ok && len(n.List) == 1 {
				cond := n.List[0]
				if choice.Tag != nil {
					cond = &ast.BinaryExpr{X: choice.Tag, Op: token.EQL, Y: cond}
				}
				all = append(all, cond)
			}
		}
	}
	return all
}

// pins reports whether cond holds for at most one value of counter.
func (k *kernel) pins(cond ast.Expr, counter *types.Var) bool {
	e, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	switch {
	case !ok:
		return false
	case e.Op == token.LAND:
		return k.pins(e.X, counter) || k.pins(e.Y, counter)
	}
	equates := func(side, other ast.Expr) bool {
		_, offset := k.shiftOf(counter, side)
		return k.isInvariant(other) && (variable(k.info, side) == counter || offset != nil && k.isInvariant(offset))
	}
	return e.Op == token.EQL && counter != nil && (equates(e.X, e.Y) || equates(e.Y, e.X))
}
