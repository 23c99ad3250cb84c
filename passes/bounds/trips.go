package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Count says how many trips a loop makes. It serves estimates, and proves nothing.
type Count struct {
	From, To, Step ID        // as in a plan.Inner
	Limit          *ir.Value // what the counter is compared with
	Early          bool      // another test may end the loop
}

// Count finds a counter of the loop whose first value, limit and step no data decide.
func (a *Analysis) Count(loop *ir.NaturalLoop) (c Count, ok bool) {
	a.fuel = fuelPerQuestion
	exits := Exits(loop)
	for _, exit := range exits {
		test := exit.From
		if a.Loops.Innermost(test) != loop || test.End().Op != ir.Branch {
			continue
		}
		staying, complete := relations(a.f, test.End().Args[0], loop.Contains(test.Succs[0]))
		for _, r := range staying {
			if c, ok = a.countBy(loop, r, r.x, r.y); !ok {
				c, ok = a.countBy(loop, r, r.y, r.x)
			}
			if !ok {
				continue
			}
			if slices.Contains(loop.Latches, test) { // the first trip comes before the first test
				c.From = a.t.binary(plan.Difference, c.From, c.Step)
			}
			c.Early = len(exits) > 1 || len(staying) > 1 || !complete
			return c, true
		}
	}
	return Count{}, false
}

// countBy is the Count of a loop that goes on while tested and limit are in the relation r.
func (a *Analysis) countBy(loop *ir.NaturalLoop, r relation, tested, limit *ir.Value) (Count, bool) {
	phi := counterIn(tested)
	if phi.Op != ir.Phi || phi.Block != loop.Header || r.op == ir.Eq || loop.Contains(limit.Block) && !a.Uniform(limit) ||
		!a.isForeseeable(phi, map[*ir.Value]bool{}) || !a.isForeseeable(limit, map[*ir.Value]bool{}) {
		return Count{}, false
	}
	t, outside := a.t, func(b *ir.Block) bool { return !loop.Contains(b) }
	onEntry := func(value func(first *ir.Value) *ir.Value) ID {
		return a.overEdges(phi, outside, func(first *ir.Value, _ place) ID { return a.read(value(first), place{}, r.signed() || r.op == ir.Ne) })
	}
	c := Count{
		From:  onEntry(func(first *ir.Value) *ir.Value { return first }),
		To:    onEntry(func(*ir.Value) *ir.Value { return limit }),
		Step:  a.overEdges(phi, loop.Contains, func(next *ir.Value, _ place) ID { return a.step(phi, next, place{}) }),
		Limit: limit,
	}
	if tested.Op == ir.Add {
		c.From = t.binary(plan.Sum, c.From, a.read(tested.Args[1], place{}, true))
	}
	switch inclusive := r.op == ir.LeS || r.op == ir.LeU; {
	case inclusive && tested == r.x:
		c.To = t.binary(plan.Sum, c.To, t.Number(1))
	case inclusive:
		c.To = t.binary(plan.Difference, c.To, t.Number(1))
	}
	return c, !slices.Contains([]ID{c.From, c.To, c.Step}, t.Anything())
}

// counterIn finds x in x + constant, and in x widened.
func counterIn(v *ir.Value) *ir.Value {
	if v.Op == ir.Add && v.Args[1].Op == ir.Const || v.Op == ir.SExt || v.Op == ir.ZExt {
		return v.Args[0]
	}
	return v
}

// Foreseen bounds v, and reports whether no data decide it.
func (a *Analysis) Foreseen(v *ir.Value) (ID, bool) {
	a.fuel = fuelPerQuestion
	id := a.read(v, place{}, true)
	return id, id != a.t.Anything() && a.isForeseeable(v, map[*ir.Value]bool{})
}

// isForeseeable reports whether v is computed from the inputs and the counters alone.
func (a *Analysis) isForeseeable(v *ir.Value, seen map[*ir.Value]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	if v.Op == ir.Param {
		return int(v.Int) < len(a.axes)
	}
	return (v.Op == ir.Phi || v.Op.Is(ir.Pure)) && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !a.isForeseeable(arg, seen) })
}

// An Exit is an edge out of a loop.
type Exit struct{ From, To *ir.Block }

// Exits lists those that do not lead straight to a panic.
func Exits(loop *ir.NaturalLoop) (exits []Exit) {
	for _, b := range loop.Blocks {
		for _, succ := range b.Succs {
			if !loop.Contains(succ) && succ.End().Op != ir.Panic {
				exits = append(exits, Exit{b, succ})
			}
		}
	}
	return exits
}
