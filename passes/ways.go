package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/marshal"
)

// A way is the loads of the pointers that lead to a place through the caller's memory, and then that place.
type way []*access

// waysToUpdates has those that start at the same pointer in all iterations. They lead to the updates that no
// region describes or, where an update's pointer comes from a caller, a callee or a variable, to what is handed there.
func (d dependences) waysToUpdates() (all []way) {
	add := func(x *access) (found bool) {
		ways := d.waysTo(x)
		found = len(ways) > 0
		for _, w := range ways {
			if d.influence[w[0].root.ID] == 0 {
				all = append(all, w)
			} else {
				found = false
			}
		}
		return found
	}
	var lost values
	for _, w := range d.accesses {
		if w.update && !d.isDescribed(w) && (w.Block.Func != d.iterate || !add(w)) {
			lost = append(lost, w.root)
		}
	}
	leads := d.flow.leadingTo(lost)
	for v := range d.iterate.Values() {
		for _, p := range handsOver(v) {
			if leads[p] != 0 && d.flow.reaches[p]&inOwn != 0 {
				// How far the update reaches from there is the author's promise.
				add(&access{Value: v, address: addressOf(d.a, p), size: 1, update: true})
			}
		}
	}
	return all
}

// waysTo has several if the iteration chooses among pointers. It leaves out those to its own variables.
func (d dependences) waysTo(x *access) (ways []way) {
	switch choices := choicesOf(x.root); {
	case x.root.Op == ir.Load && d.flow.shared(x.root.Args[0]):
		for _, w := range d.waysTo(&access{Value: x.root, address: d.holder(x.address), size: ir.Ptr.Size(), update: true}) {
			ways = append(ways, append(w, x))
		}
	case choices == nil || headedLoop(d.a, x.root) != nil || slices.ContainsFunc(choices, isChosen):
		return []way{{x}}
	default:
		for _, p := range choices {
			if chosen := *x; d.flow.shared(p) {
				root, offsets := split(p)
				offsets = slices.Concat(offsets, x.offsets)
				chosen.address = address{root, offsets, d.a.Pattern(offsets)}
				ways = append(ways, d.waysTo(&chosen)...)
			}
		}
	}
	return ways
}

// choicesOf is the pointers among which p is a choice, if it is one.
func choicesOf(p *ir.Value) values {
	switch p.Op {
	case ir.Select:
		return p.Args[1:]
	case ir.Phi:
		return p.Args
	}
	return nil
}

// isChosen reports whether p starts from a choice. Choices among choices could make ever so many ways.
func isChosen(p *ir.Value) bool {
	root, _ := split(p)
	return choicesOf(root) != nil
}

// leadingTo marks the pointers that may become one of these, or point to where one is kept.
func (fl *flow) leadingTo(pointers values) map[*ir.Value]marshal.Use {
	leads := map[*ir.Value]marshal.Use{}
	for len(pointers) > 0 {
		for _, p := range pointers {
			leads[p] = marshal.Write
		}
		fl.passBack(leads)
		pointers = nil
		for p, use := range leads {
			if use != 0 && p.Op == ir.Load && fl.shared(p.Args[0]) && leads[p.Args[0]] == 0 {
				pointers = append(pointers, p.Args[0])
			}
		}
	}
	return leads
}
