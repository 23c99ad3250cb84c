package outline

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
)

// A histogram's updates happen in any order, and some time after their statements.
// The faults here are the ways in which a loop could tell.

func (k *kernel) histogramFault(h *histogram) *fault {
	for _, u := range h.updates {
		if text := k.updateFault(h, u); text != "" {
			return &fault{u.stmt, text}
		}
	}
	harmless := slices.Concat(h.updates, slices.DeleteFunc(k.assignments(), func(u *update) bool { return u.form == store || !k.nameTwoMaps(u, h.update) }))
	if !k.isShared(h.place) { // bins that are looked up in other ways become histograms of their own
		harmless = append(harmless, slices.DeleteFunc(k.assignments(), func(u *update) bool {
			return u.binOperator() != h.binOperator() || k.isShared(k.trace(u.place))
		})...)
	}
	for _, m := range k.evaluated() {
		if !slices.ContainsFunc(harmless, func(u *update) bool { return u.includes(m.expr) }) && k.observes(m, h) {
			return &fault{m.expr, fmt.Sprintf("the loop uses %s while it accumulates into %s, and a loop may not read its own histogram; use the result after the loop",
				k.spelling(m.expr), k.spelling(h.target))}
		}
	}
	return nil
}

func (k *kernel) updateFault(h *histogram, u *update) string {
	const regroup = "loop over the bins instead, or use parallel if no two iterations share one"
	name, m := k.spelling(u.target), k.mapOf(u)
	switch {
	case u.form == filter:
		return fmt.Sprintf("iterations may append to the same %s, whose order would be lost; append pairs of index and value to one slice, and group them after the loop", name)
	case u.form == custom:
		return fmt.Sprintf("iterations may combine values into the same %s, and their order may matter; update each field with a built-in operator, %s", name, regroup)
	case mayBe(h.typ, types.IsString):
		return fmt.Sprintf("iterations may accumulate into the same %s, and a histogram cannot hold strings; %s", name, regroup)
	case u.binOperator() != h.binOperator() || (m != nil || !isInteger(h.typ)) && (u.form == extreme || h.form == extreme) && u.operator != h.operator: // they differ in new keys, NaN and zeros
		return fmt.Sprintf("%s is accumulated in another way on line %d, and the two cannot be regrouped; give it one operator",
			name, k.fset.Position(h.stmt.Pos()).Line)
	case m != nil && (!k.isShared(k.placeOf(m)) || !k.placeOf(m).isFixed()):
		return fmt.Sprintf("iterations choose the map %s and may share it; use one map whose key is a struct, or fill the maps after the loop", k.spelling(m))
	case len(u.uses) > 1 && !k.isRepeatable(u.target):
		return fmt.Sprintf("the calls in %s may give another result each time; compute the index once, in a statement before", name)
	case u.form == extreme:
		return k.extremeFault(h, u)
	}
	return ""
}

func (k *kernel) extremeFault(h *histogram, u *update) string {
	name, branch, assign := k.spelling(u.target), u.guard(), u.stmt.(*ast.AssignStmt)
	function := map[string]string{"Min": "min", "Max": "max"}[u.binOperator()]
	switch {
	case u.field != "" || len(branch.Body.List) > 1 || len(assign.Lhs) > 1 || branch.Else != nil:
		return fmt.Sprintf("what goes with the extreme %s depends on the order of the iterations that share it; find the extremes with %s in one loop, and what has them in a second", name, function)
	case !k.isRepeatable(assign.Rhs[0]):
		return fmt.Sprintf("the calls in %s may give another result each time; compute it once, in a statement before", k.spelling(assign.Rhs[0]))
	}
	return ""
}

// observes reports whether m may show the loop what is in h's bins.
func (k *kernel) observes(m mention, h *histogram) bool {
	p, t := k.trace(m.place), k.info.TypeOf(m.expr)
	isPointer := p.isAddress()
	if isPointer {
		p = p.then(indirect)
	}
	if !k.isShared(h.place) && p.root != h.place.root {
		return len(p.steps) > 0 && types.Identical(t, h.typ) && p.steps[len(p.steps)-1].isLike(h.place.steps[len(h.place.steps)-1]) &&
			k.mayBeFoundIn(h.place.root, p.root)
	}
	switch {
	case !slices.ContainsFunc(h.updates, func(u *update) bool { return k.mayMeet(p, u.place) }):
		return false
	case len(p.steps) >= len(h.place.steps) && !isPointer, len(p.steps) > 0 && slices.Contains(k.written, m.expr):
		return true
	case k.isMeasured(m) || k.isAliased(m):
		return false
	case k.mapOf(h.update) != nil && is[*types.Map](t):
		return true
	case !isLent(m) && !isPointer && !slices.Contains(h.place.steps[len(p.steps):], indirect):
		return true // a copy of a struct or array that holds bins
	}
	// Other code may well use only other fields, which the passes confirm.
	return k.isShared(h.place) && !k.isCertain(h) && isLent(m)
}

// isLike reports whether both steps go to the same field, or neither goes to a field.
func (s step) isLike(other step) bool { return s.key == other.key || !s.isField() && !other.isField() }

// isAliased reports whether m only gives a variable whose own mentions are traced back to it.
func (k *kernel) isAliased(m mention) bool {
	if loop, ok := m.parent.(*ast.RangeStmt); ok && !is[*types.Map](k.info.TypeOf(m.expr)) {
		value := variable(k.info, loop.Value)
		return value == nil || k.isSteady(value)
	}
	for v, definition := range k.definitions {
		if part, ok := ast.Unparen(definition).(*ast.SliceExpr); ok {
			definition = part.X
		}
		if definition == m.expr && k.isSteady(v) {
			return true
		}
	}
	return false
}

// evaluated is the mentions that iterations evaluate.
func (k *kernel) evaluated() []mention {
	mentions := slices.DeleteFunc(k.reads(k.body), func(m mention) bool { return k.isOnWayOut(m.expr) })
	for _, a := range k.axes {
		for _, e := range a.repeated() {
			mentions = append(mentions, k.reads(e)...)
		}
	}
	return mentions
}
