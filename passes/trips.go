package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/runtime/placement"
	"github.com/gokernel/gokernel/runtime/plan"
)

// This file estimates how often each block of a function runs.

// visits says that a block runs so many times for each trip of a loop, which is numbered as by plan.Inner.Within.
type visits struct {
	times  float64
	within int
}

// A tour follows one call of a function through its blocks.
type tour struct {
	*unit
	a       *bounds.Analysis
	census  *census
	counts  map[*ir.NaturalLoop]bounds.Count
	guards  map[*ir.Block]*ir.Block // from a test that a loop has any trips, to the successor if it has
	blocks  map[*ir.Block]visits
	entries map[*ir.NaturalLoop]visits
}

// estimateVisits adds to the census the loops of the iteration whose lengths only the host can tell.
func (u *unit) estimateVisits(f *ir.Func, c *census) map[*ir.Block]visits {
	t := tour{
		unit: u, a: u.analyses[f], census: c,
		counts: map[*ir.NaturalLoop]bounds.Count{}, guards: map[*ir.Block]*ir.Block{},
		blocks: map[*ir.Block]visits{f.Entry(): {times: 1}}, entries: map[*ir.NaturalLoop]visits{},
	}
	c.guessed = c.guessed || t.a.Loops.Irreducible
	for _, loop := range t.a.Loops.Loops {
		if count, ok := t.count(loop); ok {
			t.counts[loop] = count
			t.findGuards(loop, count.Limit)
		}
	}
	for _, b := range t.a.Dom.Order[1:] {
		var sum visits
		for _, pred := range b.Preds {
			if t.a.Dom.Rank(pred) < t.a.Dom.Rank(b) {
				edge := t.along(pred, b)
				sum = visits{sum.times + edge.times, edge.within}
			}
		}
		if loop := t.a.Loops.Innermost(b); loop != nil && loop.Header == b {
			t.entries[loop] = sum
			sum = t.repeat(loop, sum)
		}
		t.blocks[b] = sum
	}
	return t.blocks
}

// count sees a marked loop as the one that the author wrote: one strand has all the turns, and no strands need joining.
func (t *tour) count(loop *ir.NaturalLoop) (bounds.Count, bool) {
	c := bounds.Count{From: t.bounds.Number(0), To: t.bounds.Number(0), Step: t.bounds.Number(1)}
	claims := false
	for _, b := range loop.Blocks {
		for _, v := range b.Values {
			switch own := t.a.Loops.Innermost(b) == loop; {
			case v.Op == ir.Claim && own:
				claims = true
			case v.Op == ir.Turn && own:
				var foreseen bool
				c.Limit = v.Args[1]
				c.To, foreseen = t.a.Foreseen(c.Limit)
				return c, foreseen
			case v.Op == ir.Turn:
				c.To = c.Step
			}
		}
	}
	if claims {
		return c, true
	}
	return t.a.Count(loop)
}

// findGuards looks for tests of the limit on the way to a loop. The loop's count says all that they do.
func (t *tour) findGuards(loop *ir.NaturalLoop, limit *ir.Value) {
	for b := loop.Header; b != b.Func.Entry(); b = t.a.Dom.Parent(b) {
		test := t.a.Dom.Parent(b)
		end, isOnlyWayIn := test.End(), len(b.Preds) == 1 || b == loop.Header && slices.Contains(test.Succs, b)
		if end.Op == ir.Branch && isOnlyWayIn && limit != nil && limit.Op != ir.Const && slices.Contains(end.Args[0].Args, limit) && t.isFork(test) {
			t.guards[test] = b
		}
	}
}

// isFork reports whether a block ends with a branch of which neither side is shunned or leaves a loop.
func (t *tour) isFork(b *ir.Block) bool {
	loop := t.a.Loops.Innermost(b)
	return len(b.Succs) == 2 && !slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool {
		return isShunned(b, succ) || loop != nil && !loop.Contains(succ)
	})
}

// isShunned reports whether an edge leads to a panic, or to unseen code although there is another way on.
func isShunned(from, to *ir.Block) bool {
	otherWay := slices.ContainsFunc(from.Succs, func(b *ir.Block) bool { return !panicsAtEnd(b) && !entersUnseen(b) })
	return panicsAtEnd(to) || otherWay && entersUnseen(to)
}

func panicsAtEnd(b *ir.Block) bool { return b.End().Op == ir.Panic }

// entersUnseen allows for the test for nil that comes first.
func entersUnseen(b *ir.Block) bool {
	return callsUnseen(b) || slices.ContainsFunc(b.Succs, callsUnseen) && slices.ContainsFunc(b.Succs, panicsAtEnd)
}

func callsUnseen(b *ir.Block) bool {
	return slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Unseen })
}

// along is how often control takes an edge that leads forward.
func (t *tour) along(from, to *ir.Block) visits {
	var left *ir.NaturalLoop
	for loop := t.a.Loops.Innermost(from); loop != nil && !loop.Contains(to); loop = loop.Parent {
		left = loop
	}
	edge := t.blocks[from]
	if left != nil {
		edge = t.entries[left]
	}
	switch guarded := t.guards[from]; {
	case isShunned(from, to):
		edge.times = 0
	case left != nil:
		edge.times /= float64(len(bounds.Exits(left)))
	case guarded != nil && guarded != to:
		edge.times = 0
	case guarded == nil && t.isFork(from):
		edge.times /= 2
	}
	return edge
}

// repeat is how often the header of a loop runs.
func (t *tour) repeat(loop *ir.NaturalLoop, entry visits) visits {
	if entry.times == 0 {
		return entry
	}
	trips, guessed := float64(placement.GuessedTrips), true
	if c, counted := t.counts[loop]; counted {
		from, to, step := t.bounds.Known(c.From), t.bounds.Known(c.To), t.bounds.Known(c.Step)
		if (!from.IsPoint() || !to.IsPoint() || !step.IsPoint()) && loop.Header.Func == t.iterate {
			t.census.guessed = t.census.guessed || !t.isCertain(loop)
			export := t.bounds.Export
			inner := plan.Inner{Within: entry.within, Times: entry.times, From: export(c.From), To: export(c.To), Step: export(c.Step), Early: c.Early}
			t.census.inner = append(t.census.inner, innerCensus{Inner: inner})
			return visits{1, len(t.census.inner)}
		}
		trips, guessed = placement.Trips(from, to, step, c.Early)
	}
	t.census.guessed = t.census.guessed || guessed || trips > placement.GuessedTrips && !t.isCertain(loop)
	const most = 1 << 50
	return visits{min(entry.times*trips, most), entry.within}
}

// isCertain reports whether a loop is reached as often as the start of what encloses it.
func (t *tour) isCertain(loop *ir.NaturalLoop) bool {
	start := loop.Header.Func.Entry()
	if loop.Parent != nil {
		start = loop.Parent.Header
	}
	const rounding = 0.99 // of the shares of several exits
	return t.entries[loop].times >= rounding*t.blocks[start].times
}
