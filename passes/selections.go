package passes

import (
	"slices"

	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/runtime/plan"
)

// listSelections has the host prove apart the updates that no region describes. That a counter has a
// part in an address makes it the iteration's own only if the strides are wide enough, as in out[c][i*hop+j].
func listSelections(u *unit) {
	if !slices.ContainsFunc(u.accesses, func(w *access) bool { return w.update }) {
		return
	}
	d := dependences{unit: u, a: u.analyses[u.iterate]}
	d.influence = influences(u.iterate, d.a, len(u.loop.Axes))
	ways := d.waysToUpdates()
	for _, w := range ways {
		partners := slices.DeleteFunc(slices.Clone(ways), func(other way) bool { return !d.mayJoin(w, other) })
		for step, axes := range d.dealAxes(w) {
			if axes == 0 {
				continue
			}
			var atoms []string
			s := plan.Selection{Axes: uint8(axes)}
			isPlain := func(other way) bool { return d.axesOf(w[step]) == axes && d.keepToStride(w[step], other[step]) }
			if !slices.ContainsFunc(partners, func(other way) bool { return !isPlain(other) }) {
				continue
			}
			for _, other := range partners {
				s.Accesses = addOnce(s.Accesses, u.describe(other[step], &atoms))
			}
			u.Plan.Selections = addOnce(u.Plan.Selections, s)
		}
	}
}

// mayJoin reports whether two ways may end in one array, be it in different iterations.
func (d dependences) mayJoin(x, y way) bool {
	if len(x) != len(y) || x[0].root != y[0].root {
		return false
	}
	for step := range len(x) - 1 {
		gap, known := x[step].Base.Minus(y[step].Base).Number()
		differ := known && gap != 0 && len(x[step].Terms)+len(y[step].Terms) == 0
		if differ || !mayAlias(x[step].Ref(), y[step].Ref()) {
			return false
		}
	}
	return true
}

// dealAxes gives each axis to the first step that its counter selects, which must then keep its iterations
// apart. Steps that plainly do so come first. The last step also gets the axes that select none.
func (d dependences) dealAxes(w way) []axisSet {
	dealt, left := make([]axisSet, len(w)), axisSet(1)<<len(d.loop.Axes)-1
	for _, plainOnly := range []bool{true, false} {
		for step, x := range w {
			if !plainOnly || d.keepToStride(x, x) {
				dealt[step] |= left & d.axesOf(x)
				left &^= dealt[step]
			}
		}
	}
	dealt[len(w)-1] |= left
	return dealt
}

// axesOf is those whose counters are terms of x.
func (d dependences) axesOf(x *access) (set axisSet) {
	unwound, _ := d.a.Unwind(x.Pattern, x.Value)
	for _, t := range unwound.Terms {
		if k, ok := d.a.Axis(t); ok {
			set |= 1 << k
		}
	}
	return set
}

// keepToStride reports whether one counter alone moves x and y, by a constant that is wide enough for both.
func (u *unit) keepToStride(x, y *access) bool {
	if len(x.Terms) != 1 || !x.SameTerms(y.Pattern) {
		return false
	}
	k, isCounter := u.analyses[u.iterate].Axis(x.Terms[0])
	stride := x.Terms[0].Scale
	if step := u.loop.Axes[k].Step; step != nil {
		stride = stride.Times(bounds.Constant(*step))
	}
	return isCounter && fitsStride(stride, y.Base.Minus(x.Base), x.size, y.size)
}

// fitsStride reports whether a constant stride has room for two accesses, of which the second starts a constant gap after the first.
func fitsStride(stride, gap bounds.Poly, firstSize, secondSize int64) bool {
	step, known := stride.Number()
	distance, fixed := gap.Number()
	return known && fixed && !isFar(step) && !isFar(distance) && max(distance+secondSize, firstSize)-min(distance, 0) <= max(step, -step)
}
