package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Guard is a question that the host can ask of a Bound.
type Guard struct {
	Kind  plan.GuardKind
	Bound ID
}

// Guards lists what the host must find true for a Check never to fail. None is
// needed if it never does; ok is false if the host has no hope of telling.
func (a *Analysis) Guards(check *ir.Value) (guards []Guard, ok bool) {
	a.fuel = fuelPerQuestion
	list, complete := relations(a.f, check.Args[0], true)
	if !complete {
		return nil, false
	}
	for _, r := range list {
		guards = append(guards, a.sufficient(r, place{before: check})...)
	}
	guards = slices.DeleteFunc(guards, func(g Guard) bool { return g.Kind.Admits(a.t.Known(g.Bound)) })
	return guards, !slices.ContainsFunc(guards, a.t.hopeless)
}

// sufficient lists guards that together imply r.
func (a *Analysis) sufficient(r relation, at place) []Guard {
	t := a.t
	x, y := a.read(r.x, at, r.signed()), a.read(r.y, at, r.signed())
	switch {
	case r.op == ir.Ne:
		return []Guard{{plan.NotZero, t.binary(plan.Difference, x, y)}}
	case r.op == ir.Eq:
		return []Guard{{plan.NotNegative, t.Anything()}}
	case r.x.Type != ir.I64:
		return []Guard{{plan.NotNegative, t.binary(plan.Difference, t.binary(plan.Difference, y, x), t.Number(r.gap()))}}
	}

	// With x not negative, a distance that is not negative cannot have wrapped around.
	guards := []Guard{{plan.NotNegative, x}}
	if r.signed() {
		guards = append(guards, Guard{plan.NotNegative, y})
	}
	ordered := slices.ContainsFunc(a.factsAbout(r.x, at), func(f fact) bool {
		return f.x == r.x && f.y == r.y && f.op != ir.Ne && f.gap() >= r.gap()
	})
	if !ordered {
		distance := a.difference(r.y, r.x, at)
		guards = append(guards, Guard{plan.NotNegative, t.binary(plan.Difference, distance, t.Number(r.gap()))})
	}
	return guards
}

// hopeless reports whether g, which is not known to hold, rests on data that the host does not see.
// One such guard would keep the fast kernel from ever running.
func (t *Table) hopeless(g Guard) bool {
	const far = 1 << 30
	sample := t.sample.values[g.Bound]
	switch {
	case !t.dynamic[g.Bound]:
		return true
	case g.Kind == plan.NotZero:
		return !sample.IsPoint() && uint64(sample.Hi-sample.Lo) > 100 && !g.Kind.Admits(sample)
	}
	return sample.Lo < -far && !sample.IsPoint()
}
