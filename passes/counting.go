package passes

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
)

// A countingLoop is an innermost loop that counts by ones while tested < limit, and ends in no other way.
type countingLoop struct {
	*ir.NaturalLoop
	a             *bounds.Analysis
	exit          *ir.Block
	counter       *ir.Value
	tested, limit *ir.Value
	less          ir.Op // with or without a sign
}

func (l *countingLoop) findCounter() bool {
	if len(l.Children) > 0 || len(l.Latches) != 1 {
		return false
	}
	exits := slices.DeleteFunc(slices.Clone(l.Blocks), func(b *ir.Block) bool {
		return !slices.ContainsFunc(b.Succs, func(s *ir.Block) bool { return !l.Contains(s) })
	})
	if len(exits) != 1 || !l.onEveryTrip(exits[0]) {
		return false
	}
	l.exit = exits[0]
	cond := l.exit.End().Args[0]
	if cond.Op != ir.LtS && cond.Op != ir.LtU || !l.Contains(l.exit.Succs[0]) {
		return false
	}
	l.less, l.tested, l.limit = cond.Op, cond.Args[0], cond.Args[1]
	if l.counter = l.tested; l.tested.Op == ir.Add && l.tested.Args[1].IsConst(1) {
		l.counter = l.tested.Args[0]
	}
	if l.counter.Op != ir.Phi || l.counter.Block != l.Header || l.counter.Type != ir.I64 || !l.follows(l.limit) {
		return false
	}
	next := l.next(l.counter)
	return next.Op == ir.Add && next.Args[0] == l.counter && next.Args[1].IsConst(1)
}

func (l *countingLoop) onEveryTrip(b *ir.Block) bool { return l.a.Dom.Dominates(b, l.Latches[0]) }

// next is what a phi of the header holds on the next trip.
func (l *countingLoop) next(phi *ir.Value) *ir.Value {
	return phi.Args[l.Header.PredIndex(l.Latches[0])]
}

// follows reports whether v can be computed, before a trip starts, from these phis.
func (l *countingLoop) follows(v *ir.Value, phis ...*ir.Value) bool {
	return slices.Contains(phis, v) || !l.Contains(v.Block) ||
		v.Op.Is(ir.Pure) && !v.Op.Is(ir.Partial) && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !l.follows(arg, phis...) })
}

// A trip gives some of the header's phis other values than their present ones.
type trip map[*ir.Value]*ir.Value

// restate computes what v, which follows from phis, will be on a trip.
func (l *countingLoop) restate(b *ir.Builder, v *ir.Value, on trip) *ir.Value {
	if v.Op == ir.Phi || !l.Contains(v.Block) {
		return cmp.Or(on[v], v)
	}
	args := make(values, len(v.Args))
	for i, arg := range v.Args {
		args[i] = l.restate(b, arg, on)
	}
	w := b.EmitAux(v.Op, v.Type, v.Aux, args...)
	w.Int = v.Int
	return w
}

// A progression is the address root + start + stride*counter, of which only the counter differs between trips.
type progression struct {
	root          *ir.Value
	start, stride bounds.Poly
}

func (l *countingLoop) progressionOf(address *ir.Value) (p progression, ok bool) {
	root, offsets := split(address)
	p.root = root
	var sum bounds.Poly
	for _, offset := range offsets {
		sum = sum.Plus(l.a.Poly(offset))
	}
	for _, m := range sum {
		part := &p.start
		if at := slices.Index(m.Atoms, l.counter); at >= 0 {
			part, m.Atoms = &p.stride, slices.Concat(m.Atoms[:at], m.Atoms[at+1:])
		}
		if slices.ContainsFunc(m.Atoms, func(v *ir.Value) bool { return !l.follows(v) }) {
			return p, false
		}
		*part = part.Plus(bounds.Poly{m})
	}
	return p, l.follows(root) && l.follows(address, l.counter)
}
