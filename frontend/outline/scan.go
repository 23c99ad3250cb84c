package outline

import (
	"go/ast"
	"go/token"
	"slices"
)

// A scan is an accumulator that the loop also reads. With its companions, it
// becomes fields of the running state, where each iteration finds what the earlier ones leave.

// isOrdered reports whether the loop has a scan or a filter.
func (k *kernel) isOrdered() bool { return len(k.reduced()) < len(k.accumulators) }

func (k *kernel) accumulatorsThat(holds func(*accumulator) bool) (some []*accumulator) {
	for _, a := range k.accumulators {
		if holds(a) {
			some = append(some, a)
		}
	}
	return some
}

// reduced is the accumulators of which only the result is used.
func (k *kernel) reduced() []*accumulator {
	return k.accumulatorsThat(func(a *accumulator) bool { return a.form != filter && !k.isScanned(a) })
}

func (k *kernel) filters() []*accumulator {
	return k.accumulatorsThat(func(a *accumulator) bool { return a.form == filter })
}

// scans leaves out companions, which go with their extremes.
func (k *kernel) scans() []*accumulator {
	return k.accumulatorsThat(func(a *accumulator) bool { return a.form != companion && k.isScanned(a) })
}

func (k *kernel) isScanned(a *accumulator) bool {
	return slices.ContainsFunc(withCompanions(k.leader(a)), func(a *accumulator) bool { return a.readings != nil })
}

// leader is a itself or, for a companion, its extreme.
func (k *kernel) leader(a *accumulator) *accumulator {
	if i := slices.IndexFunc(k.accumulators, func(key *accumulator) bool { return slices.Contains(key.companions, a) }); i >= 0 {
		return k.accumulators[i]
	}
	return a
}

func withCompanions(leaders ...*accumulator) (all []*accumulator) {
	for _, a := range leaders {
		all = append(append(all, a), a.companions...)
	}
	return all
}

// findReadings notes where the loop uses a outside its updates. It reports whether all those uses can be compiled.
func (k *kernel) findReadings(a *accumulator, mentions []mention) bool {
	name := k.spelling(a.target)
	for _, m := range mentions {
		if k.strayMention(a, []mention{m}) == nil || k.isThroughCopy(m, a) {
			continue
		}
		reading := k.readingIn(m, a)
		switch {
		case a.form == filter:
			k.refuse(m.expr.Pos(), "the loop uses %s while it appends to %s; use the result after the loop, or count the elements in a variable of their own", k.spelling(m.expr), name)
		case k.mayChange(m):
			k.refuse(m.expr.Pos(), "%s may be changed here, other than by its accumulation; work on a copy of it", name)
		case reading == nil || !within(m.expr.Pos(), k.body):
			k.refuse(m.expr.Pos(), "the running value of %s cannot be read as %s; copy %[1]s to a variable of the iteration, and read that", name, k.spelling(m.expr))
		default:
			a.readings = append(a.readings, reading)
			continue
		}
		return false
	}
	return true
}

// isThroughCopy reports whether m starts at a variable of the iteration that was given a's value, or a part of it.
func (k *kernel) isThroughCopy(m mention, a *accumulator) bool {
	root := m.expr
	for operandOf(root) != nil {
		root = operandOf(root)
	}
	v, p := variable(k.info, root), k.placeOf(root)
	return v != nil && k.aliased(v) != nil && a.place.contains(p) && !p.isAddress()
}

// mayChange reports whether m is assigned, or its address is passed on.
func (k *kernel) mayChange(m mention) bool {
	return m.place.isAddress() || m.parent != nil && k.addressed(m.parent) == m.expr || slices.Contains(k.written, m.expr)
}

// readingIn is the part of m that is a, or points to it; or all of m, if that holds a. It is nil if there is no such part.
func (k *kernel) readingIn(m mention, a *accumulator) ast.Expr {
	if m.place.holds(a.place) {
		return m.expr
	}
	for e := m.expr; e != nil; e = operandOf(e) {
		if p := k.placeOf(e); p.is(a.place) || p.is(a.place.then(address)) {
			return e
		}
	}
	return nil
}

// refuseFeedback refuses the updates that plainly depend on their own accumulator. The passes find the rest.
func (k *kernel) refuseFeedback() {
	for _, leader := range k.scans() {
		family := withCompanions(leader)
		isFed := func(u *update) bool {
			return slices.ContainsFunc(k.inputsOf(u), func(input ast.Expr) bool { return k.dependsOn(input, family) })
		}
		for _, a := range family {
			if i := slices.IndexFunc(a.updates, isFed); i >= 0 {
				k.refuse(a.updates[i].stmt.Pos(), "this update of %s, or its condition, depends on the running value of %s, so it cannot be regrouped; compute both from the iteration's own data",
					k.spelling(a.target), k.spelling(leader.target))
				break
			}
		}
	}
}

// inputsOf is u's value, and the conditions around it that do not lead out of the loop.
func (k *kernel) inputsOf(u *update) (inputs []ast.Expr) {
	if value := u.value(); value != nil {
		inputs = append(inputs, value)
	}
	for _, n := range u.stack {
		if branch, ok := n.(*ast.IfStmt); ok && u.stmt.Pos() > branch.Cond.Pos() &&
			!slices.ContainsFunc(k.leaving, func(s ast.Stmt) bool { return within(s.Pos(), branch) }) {
			inputs = append(inputs, branch.Cond)
		}
	}
	return inputs
}

// dependsOn reports whether e reads one of the accumulators, perhaps through variables that are defined once.
func (k *kernel) dependsOn(e ast.Expr, accumulators []*accumulator) bool {
	for _, a := range accumulators {
		if slices.ContainsFunc(a.readings, func(reading ast.Expr) bool { return within(reading.Pos(), e) && a.place.contains(k.placeOf(reading)) }) {
			return true
		}
	}
	for id := range k.mentions(e) {
		if v := variable(k.info, id); v != nil && k.definitions[v] != nil && k.isSteady(v) && !within(v.Pos(), e) && k.dependsOn(k.definitions[v], accumulators) {
			return true
		}
	}
	return false
}

// value is the operand on the right of u's statement, or nil for ++ and --.
func (u *update) value() ast.Expr {
	if assign, ok := u.stmt.(*ast.AssignStmt); ok {
		return assign.Rhs[slices.Index(assign.Lhs, u.target)]
	}
	return nil
}

// sign is the assignment's own operator, or = if it has none.
func (u *update) sign() token.Token {
	if assign, ok := u.stmt.(*ast.AssignStmt); ok {
		return assign.Tok
	}
	return u.stmt.(*ast.IncDecStmt).Tok
}

// hasAssignedPart reports whether the loop assigns a field or element that index names, as in s.items[s.n] beside s.n++.
func (k *kernel) hasAssignedPart(index ast.Expr) bool {
	for n := range ast.Preorder(index) {
		if e, ok := n.(ast.Expr); ok && operandOf(e) != nil && slices.ContainsFunc(k.written, func(target ast.Expr) bool { return k.same(e, target) }) {
			return true
		}
	}
	return false
}
