package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A selection is a plan.Selection in the making.
type selection struct {
	axes   axisSet
	places []*access
}

// listSelections has the host prove apart the updates that no region describes. That a counter has a
// part in an address makes it the iteration's own only if the strides are wide enough, as in out[c][i*hop+j].
func listSelections(u *unit) {
	d := dependences{unit: u, a: u.analyses[u.iterate]}
	var all []selection
	for _, w := range u.accesses {
		if !w.update || u.isDescribed(w) {
			continue
		}
		if d.influence == nil {
			d.influence = influences(u.iterate, d.a, len(u.loop.Axes))
		}
		for _, s := range d.selectionsOf(w) {
			k := slices.IndexFunc(all, func(other selection) bool {
				return other.axes == s.axes && d.sameRoot(other.places[0].address, s.places[0].address)
			})
			if k < 0 {
				all = append(all, s)
			} else {
				all[k].places = append(all[k].places, s.places...)
			}
		}
	}
	for _, s := range all {
		if !d.isPlainlyApart(s) {
			u.Plan.Selections = append(u.Plan.Selections, u.describeSelection(s))
		}
	}
}

// selectionsOf gives each axis to one of the places on the way to w, which must keep its iterations apart.
// A pointer that an iteration gets elsewhere, as from a callee, is left to the author's promise.
func (d dependences) selectionsOf(w *access) (all []selection) {
	way := d.wayTo(w)
	if d.influence[way[0].root.ID] != 0 {
		return nil
	}
	left := axisSet(1)<<len(d.loop.Axes) - 1
	give := func(x *access, axes axisSet) {
		if axes &= left; axes != 0 {
			all, left = append(all, selection{axes, []*access{x}}), left&^axes
		}
	}
	for _, x := range way {
		if d.keepToStride(x, x) {
			give(x, d.axesOf(x))
		}
	}
	for _, x := range way {
		give(x, d.axesOf(x))
	}
	give(w, left)
	return all
}

// wayTo is the loads of the pointers that lead to w through the caller's memory, and then w.
func (d dependences) wayTo(w *access) []*access {
	if w.root.Op != ir.Load || !d.flow.shared(w.root.Args[0]) {
		return []*access{w}
	}
	holder := &access{Value: w.root, address: d.holder(w.address), size: ir.Ptr.Size(), update: true}
	return append(d.wayTo(holder), w)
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

func (d dependences) isPlainlyApart(s selection) bool {
	return !slices.ContainsFunc(s.places, func(x *access) bool {
		return d.axesOf(x) != s.axes || slices.ContainsFunc(s.places, func(y *access) bool { return !d.keepToStride(x, y) })
	})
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

func (u *unit) describeSelection(s selection) plan.Selection {
	described := plan.Selection{Axes: uint8(s.axes)}
	var atoms []string
	for _, x := range s.places {
		described.Accesses = addAccess(described.Accesses, u.describe(x, &atoms))
	}
	return described
}
