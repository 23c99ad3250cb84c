package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/runtime/plan"
)

// maxNeighbour is the distance up to which two iterations are taken to exist in every loop worth compiling.
// The host tests greater distances against the number of iterations.
const maxNeighbour = 8

// recurs reports whether w touches what other touches a few iterations before or after.
func (d dependences) recurs(w, other *access) bool {
	return other.Block.Func == d.iterate && d.neighbours(w, other) &&
		d.inMostIterations(w) && d.inMostIterations(other) && (d.implies(w, other) || d.implies(other, w))
}

// inMostIterations reports whether only the limits of counters stand between an iteration and x.
// A condition such as i%2 == 0 may keep neighbours apart.
func (d dependences) inMostIterations(x *access) bool {
	return !slices.ContainsFunc(conditions(d.a, x.Block), func(c condition) bool {
		sides, ok := c.sides(d.a)
		return !ok || c.Op == ir.Eq || c.Op == ir.Ne || slices.ContainsFunc(sides.Terms, func(t bounds.Term) bool { return !d.counts(t) })
	})
}

// implies reports whether y stands under no condition that x does not.
// Otherwise each may have its own share of the iterations, as with i < k and i >= k.
func (d dependences) implies(x, y *access) bool {
	given := conditions(d.a, x.Block)
	return !slices.ContainsFunc(conditions(d.a, y.Block), func(c condition) bool { return !slices.Contains(given, c) })
}

// A shift leads from one iteration to another: the counter of one axis grows by so much.
type shift struct {
	axis int
	by   int64
}

func (d dependences) neighbours(x, y *access) bool {
	if !x.SameTerms(y.Pattern) || d.same(x.address, y.address) {
		return false
	}
	for k, axis := range d.loop.Axes {
		if axis.Step == nil || !d.follows(x.address, k) {
			continue
		}
		for steps := int64(-maxNeighbour); steps <= maxNeighbour; steps++ {
			s := shift{k, steps * *axis.Step}
			if steps != 0 && (d.meets(x.address, y.address, x.size, y.size, s) || d.meetsAslant(x, y, s)) &&
				spans(d.counter(k, y.Value), d.counter(k, x.Value), s.by) {
				return true
			}
		}
	}
	return false
}

// spans reports whether adding n to some value of from gives one of to.
func spans(from, to plan.Interval, n int64) bool {
	if n < 0 {
		from, to, n = to, from, -n
	}
	// The differences are exact without a sign.
	reaches := to.Lo <= from.Hi || uint64(to.Lo-from.Hi) <= uint64(n)
	fits := from.Lo <= to.Hi && uint64(to.Hi-from.Lo) >= uint64(n)
	return reaches && fits
}

// stride is the bytes by which the offset of x grows with the counter of axis k.
func (d dependences) stride(x address, k int) (bytes bounds.Poly) {
	for _, t := range x.Terms {
		if axis, isCounter := d.a.Axis(t); isCounter && axis == k {
			bytes = bytes.Plus(t.Scale)
		}
	}
	return bytes
}

// follows reports whether the counter of axis k indexes x, or a row on the way to it.
func (d dependences) follows(x address, k int) bool {
	return len(d.stride(x, k)) > 0 || x.root.Op == ir.Load && d.follows(d.holder(x), k)
}

// meets reports whether x, after the shift, overlaps y: in one row, and at one place in that.
func (d dependences) meets(x, y address, xSize, ySize int64, s shift) bool {
	if !x.SameTerms(y.Pattern) || d.displaced(x.Pattern, 1<<s.axis) {
		return false
	}
	gap, known := x.Base.Minus(y.Base).Plus(d.stride(x, s.axis).Times(bounds.Constant(s.by))).Number()
	return known && -xSize < gap && gap < ySize && d.inOneRow(x, y, s)
}

// inOneRow reports whether the root of x, after the shift, is that of y.
func (d dependences) inOneRow(x, y address, s shift) bool {
	moves := func(v *ir.Value) bool { return d.influence[v.ID]&(1<<s.axis) != 0 }
	if x.root == y.root && (!moves(x.root) || x.root.Op == ir.Phi && !slices.ContainsFunc(x.root.Args, moves)) {
		return true
	}
	return x.root.Op == ir.Load && y.root.Op == ir.Load && d.meets(d.holder(x), d.holder(y), ir.Ptr.Size(), ir.Ptr.Size(), s)
}

// meetsAslant is meets for the likes of a[i][j] and a[i-1][j-1], which an inner loop reaches one trip apart.
func (d dependences) meetsAslant(x, y *access, s shift) bool {
	if len(x.Terms) != 1 || x.root.Op != ir.Load {
		return false
	}
	column, row, distance := x.Terms[0], d.holder(x.address), x.Base.Minus(y.Base)
	adjacent := distance.Equal(column.Scale) || len(distance.Plus(column.Scale)) == 0
	return adjacent && row.root.Op == ir.Input && onlyCounters(d.a, row.Pattern) &&
		d.inOneRow(x.address, y.address, s) && d.sweeps(column, x) && d.sweeps(column, y)
}

// sweeps reports whether t is a multiple of an inner counter that moves by one, alike in all iterations, with x in every trip.
func (d dependences) sweeps(t bounds.Term, x *access) bool {
	j := t.Atoms[0]
	loop := headedLoop(d.a, j)
	if loop == nil || len(t.Atoms) > 1 || d.influence[j.ID] != 0 || !loop.Contains(x.Block) {
		return false
	}
	for k, pred := range j.Block.Preds {
		step, known := d.a.Poly(j.Args[k]).Minus(d.a.Poly(j)).Number()
		if loop.Contains(pred) && (!known || step != 1 && step != -1 || !d.a.Dom.Dominates(x.Block, pred)) {
			return false
		}
	}
	return !d.bounds.Known(d.a.Of(t.Factor(), x.Value)).IsPoint()
}
