package passes

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/runtime/plan"
)

const idleCursor = "a running value selects what this writes, and may be the same in several iterations; advance it whenever the iteration writes there"

// checkCursors looks at the writes whose place a running value selects, as in out[n] = v. Where the
// iteration does not plainly move that cursor past them, the host must prove them apart or run the loop in order.
func checkCursors(u *unit) {
	if u.scan == nil {
		return
	}
	c := cursors{u, u.analyses[u.iterate]}
	for _, w := range u.accesses {
		if w.Op != ir.Store || w.Block.Func != u.iterate || u.loop.Unchecked {
			continue
		}
		switch at := c.selection(w.address); {
		case !c.runs(at):
		case at.root != w.root || w.root.Op != ir.Input:
			if !c.keepsApart([]*access{{Value: w.Value, address: at, size: ir.Ptr.Size()}}) {
				u.refuse(w.Value, idleCursor)
			}
		default:
			w.update = w.update || !c.keepsApart(slices.DeleteFunc(slices.Clone(u.accesses), func(x *access) bool {
				return x.root.Op != ir.Input || x.root.Aux != w.root.Aux || !maySee(x.Value, w.Value)
			}))
		}
	}
}

type cursors struct {
	*unit
	a *bounds.Analysis
}

// selection goes back through the pointers that lead to x, up to one that a counter or a running value selects.
func (c cursors) selection(x address) address {
	for x.root.Op == ir.Load && !c.runs(x) && counterTerms(c.a, x.Pattern) == 0 {
		x = addressOf(c.a, x.root.Args[0])
	}
	return x
}

// runs reports whether a running value has a part in the offset of x, and no counter is a term of it.
func (c cursors) runs(x address) bool {
	seen := valueSet{}
	for work := slices.Clone(x.offsets); len(work) > 0; work = work[1:] {
		if v := work[0]; c.isRunning(c.iterate, v) {
			return counterTerms(c.a, x.Pattern) == 0
		} else if !seen[v] {
			seen[v], work = true, append(work, v.Args...)
		}
	}
	return false
}

// A cursorUse is an access at a multiple of a running value.
type cursorUse struct {
	*access
	read        *ir.Value // of that value
	accumulator int
	stride      int64 // in bytes; 0 unless it is a constant, and the address has no other term
}

// keepsApart reports whether accesses to one array all lie in stretches that their iterations' cursors pass over.
func (c cursors) keepsApart(accesses []*access) bool {
	var uses []cursorUse
	for _, x := range accesses {
		use, ok := c.cursorUseOf(c.iterate, x)
		if !ok {
			return false
		}
		uses = append(uses, use)
	}
	for accumulator := range c.scan.Starts {
		own := slices.DeleteFunc(slices.Clone(uses), func(x cursorUse) bool { return x.accumulator != accumulator })
		if steps, ok := c.stepsOf(accumulator); len(own) > 0 && (!ok || !steps.cover(own, true) && !steps.cover(own, false)) {
			return false
		}
	}
	return true
}

func (u *unit) cursorUseOf(iteration *ir.Func, x *access) (use cursorUse, ok bool) {
	for _, t := range x.Terms {
		read := t.Atoms[0]
		for read.Op == ir.SExt || read.Op == ir.ZExt || isNarrowSum(read) {
			read = read.Args[0]
		}
		if read.Op != ir.Load || len(t.Atoms) > 1 || read.Block.Func != iteration {
			continue
		}
		if m := u.mentions(iteration, read.Args[0]); len(m) == 1 {
			use = cursorUse{access: x, read: read, accumulator: m[0].accumulator}
			if stride, constant := t.Scale.Number(); constant && len(x.Terms) == 1 {
				use.stride = stride
			}
			return use, true
		}
	}
	return use, false
}

// isNarrowSum reports whether v is an addition that a polynomial takes for an atom.
func isNarrowSum(v *ir.Value) bool { return v.Op == ir.Add && v.Type != ir.I64 }

// steps are the updates of a cursor, each with the least that it moves.
type steps struct {
	least map[*ir.Value]int64
	down  bool
}

// stepsOf fails unless all updates add, and none plainly goes against another.
func (c cursors) stepsOf(accumulator int) (s steps, ok bool) {
	own := func(p *ir.Value) bool { return slices.Contains(c.mentions(c.iterate, p), mention{accumulator, true}) }
	var isTotal func(v *ir.Value) bool
	isTotal = func(v *ir.Value) bool {
		return v.Op == ir.Load && own(v.Args[0]) || (v.Op == ir.Add || v.Op == ir.Sub) && slices.ContainsFunc(v.Args, isTotal)
	}
	s.least = map[*ir.Value]int64{}
	up := false
	for v := range c.iterate.Values() {
		if v.Op != ir.Store || !own(v.Args[0]) {
			continue
		}
		sum := v.Args[1]
		if !isTotal(sum) || sum.Op == ir.Load {
			return s, false
		}
		step := c.bounds.Known(c.a.Sum(slices.DeleteFunc(slices.Clone(sum.Args), isTotal), v))
		if step = (plan.Interval{Lo: max(step.Lo, -math.MaxInt32), Hi: min(step.Hi, math.MaxInt32)}); sum.Op == ir.Sub {
			step = plan.Interval{Lo: -step.Hi, Hi: -step.Lo}
		}
		s.least[v], up, s.down = max(step.Lo, -step.Hi, 0), up || step.Lo > 0, s.down || step.Hi < 0
	}
	return s, !up || !s.down
}

// cover reports whether the cursor passes over all uses after they are made or, if ahead is not set, before.
// Where the stride is unknown any step will do: that the sizes match is the author's promise.
func (s steps) cover(uses []cursorUse, ahead bool) bool {
	return !slices.ContainsFunc(uses, func(x cursorUse) bool {
		moves := func(v *ir.Value) int64 {
			least, isStep := s.least[v]
			if isStep && x.stride == 0 {
				return 1
			}
			return least
		}
		var moved int64
		if ahead {
			moved = shortestWay(x.read, x.Value, moves) + shortestWay(x.Value, nil, moves)
		} else {
			moved = shortestWay(x.Block.Func.Entry().Values[0], x.read, moves)
		}
		return moved == 0 || x.stride != 0 && slices.ContainsFunc(uses, func(y cursorUse) bool {
			gap, known := x.Base.Minus(y.Base).Number()
			if ahead == (s.down == (x.stride > 0)) {
				gap = -gap
			}
			return y.stride != 0 && (!known || y.stride != x.stride || gap/max(x.stride, -x.stride) >= moved)
		})
	})
}

// shortestWay is the least sum of lengths over the values from one up to another, or to a return if that is nil.
func shortestWay(from, to *ir.Value, length func(*ir.Value) int64) int64 {
	const never = 1 << 60
	shortest, entered := int64(never), map[*ir.Block]int64{}
	var walk func(b *ir.Block, at int, sum int64)
	walk = func(b *ir.Block, at int, sum int64) {
		for _, v := range b.Values[at:] {
			if v == to || to == nil && v.Op == ir.Return {
				shortest = min(shortest, sum)
				return
			}
			sum += length(v)
		}
		for _, next := range b.Succs {
			if earlier, ok := entered[next]; !ok || sum < earlier {
				entered[next] = sum
				walk(next, 0, sum)
			}
		}
	}
	walk(from.Block, slices.Index(from.Block.Values, from), 0)
	return shortest
}
