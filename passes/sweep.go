package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/passes/opt"
)

// A sweep is an iteration with one inner loop, which all iterations go round equally often.
type sweep struct {
	countingLoop
	f    *ir.Func
	axes []ir.Axis

	prologue, epilogue []*ir.Block // in reverse postorder
	preheader, latch   *ir.Block
	conditions         map[*ir.Block]int // branches that may skip the loop, and the successor that does not

	operands []operand
	slots    []*slot
	apart    bool // as in plan.Blocks
	variance map[*ir.Value]variance
}

// A variance is the set of things that a value depends on.
type variance uint8

const (
	byRow variance = 1 << iota // the first axis
	byColumn
	byTrip
	byData // so it cannot be computed anew from the others
)

// byIteration is all of the loop's axes.
func (s *sweep) byIteration() variance { return 1<<len(s.axes) - 1 }

// findSweep returns nil if f is none. It leaves f unchanged.
func findSweep(f *ir.Func, axes []ir.Axis, table *bounds.Table) *sweep {
	for v := range f.Values() {
		if !v.IsPlainAccess() && v.Op != ir.Phi && !v.Op.Is(ir.Terminator) && (!v.Op.Is(ir.Pure) || v.Op == ir.Thread) {
			return nil
		}
	}
	f = f.Clone(f.Name)
	opt.JoinLatches(f)
	a := table.Analyze(f, axes)
	if len(a.Loops.Loops) != 1 || a.Loops.Irreducible {
		return nil
	}
	loop := a.Loops.Loops[0]
	if len(loop.Header.Preds) != 2 {
		return nil
	}
	s := &sweep{countingLoop: countingLoop{NaturalLoop: loop, a: a}, f: f, axes: axes, latch: loop.Latches[0], variance: map[*ir.Value]variance{}}
	s.preheader = loop.Header.Preds[1-loop.Header.PredIndex(s.latch)]
	if s.findCounter() && s.hasWholeTrips() && s.findParts() && s.findAccesses() && s.findState() {
		return s
	}
	return nil
}

func (s *sweep) testsLast() bool { return s.exit == s.latch }

func (s *sweep) onEntry(phi *ir.Value) *ir.Value { return phi.Args[s.Header.PredIndex(s.preheader)] }

func (s *sweep) hasWholeTrips() bool {
	testsFirst := s.exit == s.Header && !slices.ContainsFunc(s.Header.Values, (*ir.Value).IsPlainAccess)
	return (testsFirst || s.testsLast()) && s.varies(s.onEntry(s.counter)) == 0 && s.varies(s.limit) == 0
}

// findParts fails unless either all iterations come to the loop, or none does.
func (s *sweep) findParts() bool {
	s.prologue = s.closure(s.preheader, func(b *ir.Block) []*ir.Block { return b.Preds })
	s.epilogue = s.closure(s.exit.Succs[1], func(b *ir.Block) []*ir.Block { return b.Succs })
	s.conditions = map[*ir.Block]int{}
	for _, b := range s.prologue {
		skips := slices.IndexFunc(b.Succs, func(to *ir.Block) bool { return to != s.Header && !slices.Contains(s.prologue, to) })
		if skips < 0 {
			continue
		}
		if s.varies(b.End().Args[0]) != 0 {
			return false
		}
		s.conditions[b] = 1 - skips
	}
	return true
}

// closure is from, and the blocks to which next leads from there, in reverse postorder.
func (s *sweep) closure(from *ir.Block, next func(*ir.Block) []*ir.Block) []*ir.Block {
	found := []*ir.Block{from}
	for i := 0; i < len(found); i++ {
		for _, b := range next(found[i]) {
			intern(&found, b)
		}
	}
	slices.SortFunc(found, func(x, y *ir.Block) int { return s.a.Dom.Rank(x) - s.a.Dom.Rank(y) })
	return found
}

// isTotal reports whether v can be computed from its operands anywhere.
func isTotal(v *ir.Value) bool { return v.Op.Is(ir.Pure) && !v.Op.Is(ir.Partial) }

func (s *sweep) varies(v *ir.Value) (by variance) {
	if by, ok := s.variance[v]; ok {
		return by
	}
	switch {
	case v.Op == ir.Param:
		by = 1 << v.Int
	case v == s.counter:
		by = byTrip
	case v.Op == ir.Phi:
		by = s.byIteration() | byData
	default:
		for _, arg := range v.Args {
			by |= s.varies(arg)
		}
		if !isTotal(v) {
			by |= byData
		} else if v.Type == ir.I64 && by&byData == 0 {
			by = s.variesOnceCancelled(v, by) | by&byTrip // a replica computes it from its operands, so it needs a trip
		}
	}
	s.variance[v] = by
	return by
}

// variesOnceCancelled sees that the length of a[i*n:(i+1)*n] does not depend on i.
func (s *sweep) variesOnceCancelled(v *ir.Value, atMost variance) (by variance) {
	for _, m := range s.a.Poly(v) {
		for _, atom := range m.Atoms {
			if atom == v {
				return atMost
			}
			by |= s.varies(atom)
		}
	}
	return by
}

// beyondLimit is what the number of trips has over the limit less the counter's first value.
func (s *sweep) beyondLimit() (trips int64) {
	if s.tested != s.counter {
		trips--
	}
	if s.testsLast() {
		trips++
	}
	return trips
}

func (s *sweep) tripsBound() bounds.ID {
	return s.a.Of(s.a.Poly(s.limit).Minus(s.a.Poly(s.onEntry(s.counter))).Plus(bounds.Constant(s.beyondLimit())), nil)
}

// valuesIn lists the values of some blocks.
func valuesIn(blocks ...[]*ir.Block) (all values) {
	for _, b := range slices.Concat(blocks...) {
		all = append(all, b.Values...)
	}
	return all
}
