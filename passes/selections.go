package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/marshal"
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
	if !slices.ContainsFunc(u.accesses, func(w *access) bool { return w.update }) {
		return
	}
	d := dependences{unit: u, a: u.analyses[u.iterate]}
	d.influence = influences(u.iterate, d.a, len(u.loop.Axes))
	var all []selection
	var unplaced values // pointers that updates start from, and that come from a caller, a callee or a variable
	for _, w := range u.accesses {
		if !w.update || u.isDescribed(w) {
			continue
		}
		if w.Block.Func != u.iterate || !d.isPlaced(w) {
			unplaced = append(unplaced, w.root)
		} else {
			all = d.addSelections(all, w, allAxes)
		}
	}
	for _, x := range d.handedTo(unplaced) {
		all = d.addSelections(all, x, 0) // the other counters may be handed over too
	}
	for _, s := range all {
		if !d.isPlainlyApart(s) {
			u.Plan.Selections = append(u.Plan.Selections, u.describeSelection(s))
		}
	}
}

// isPlaced reports whether the way to x starts at the same pointer in all iterations.
func (d dependences) isPlaced(x *access) bool { return d.influence[d.wayTo(x)[0].root.ID] == 0 }

// handedTo lists the places that the iteration selects, and passes on so that they may lead to one of the pointers.
// That an update stays within what is the iteration's own from there is the author's promise.
func (d dependences) handedTo(pointers values) (places []*access) {
	leads := map[*ir.Value]marshal.Use{}
	for len(pointers) > 0 {
		for _, p := range pointers {
			leads[p] = marshal.Write
		}
		d.flow.passBack(leads)
		pointers = nil
		for p, use := range leads {
			if use != 0 && p.Op == ir.Load && d.flow.shared(p.Args[0]) && leads[p.Args[0]] == 0 {
				pointers = append(pointers, p.Args[0])
			}
		}
	}
	for v := range d.iterate.Values() {
		for _, p := range handsOver(v) {
			if leads[p] == 0 {
				continue
			}
			if x := (&access{Value: v, address: addressOf(d.a, p), size: 1, update: true}); d.isPlaced(x) {
				places = append(places, x)
			}
		}
	}
	return places
}

// addSelections gives each axis to the first place on the way to w that its counter selects, which must then keep
// its iterations apart. Those that plainly do come first. Of the axes that are left, w gets the required ones.
func (d dependences) addSelections(all []selection, w *access, required axisSet) []selection {
	left := axisSet(1)<<len(d.loop.Axes) - 1
	give := func(x *access, axes axisSet) {
		if axes &= left; axes == 0 {
			return
		}
		left &^= axes
		k := slices.IndexFunc(all, func(s selection) bool { return s.axes == axes && d.sameRoot(s.places[0].address, x.address) })
		if k < 0 {
			k, all = len(all), append(all, selection{axes: axes})
		}
		all[k].places = append(all[k].places, x)
	}
	way := d.wayTo(w)
	for _, x := range way {
		if d.keepToStride(x, x) {
			give(x, d.axesOf(x))
		}
	}
	for _, x := range way {
		give(x, d.axesOf(x))
	}
	give(w, required)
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
