package runtime

import (
	"slices"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/internal/privatebins"
	"github.com/gokernel/gokernel/runtime/plan"
)

// This file says which loops cannot run in parts, and which cannot run several at once.

// whyWhole is the reason why the loop cannot run in parts, or "".
func (e *execution) whyWhole() string {
	switch {
	case e.speculates() && !e.isRepeatable():
		return "it would have to start again after a panic, and it changes what it reads"
	case e.mustRunSinglyOnCPU():
		return "it is a batch that calls funcs or methods whose effects are unknown"
	case slices.ContainsFunc(e.plan.Sites, func(s plan.Site) bool { return s.Message == plan.NegativeZero }):
		return "it would have to start again if its histogram of extremes met -0"
	case e.scansPointers():
		return "the running value of its scan holds strings or pointers, which lead to other parts"
	}
	return ""
}

func (e *execution) scansPointers() bool {
	if len(e.plan.Scan.Levels) > 0 && e.call.plan.Version < plan.Version4 {
		return len(e.plan.Shapes[e.plan.Partial].Slots) > 0 // which holds the running state
	}
	return e.plan.Scan.Pointers
}

// whyAlone is the reason why its parts cannot run on several devices at once, or "". Each device would work on its own copy of what they share.
func (d *division) whyAlone() string {
	switch {
	case d.whole != "":
		return d.whole
	case len(d.plan.Scan.Levels) > 0:
		return "each part of a scan needs the totals of all those before it"
	case len(d.tallies()) > 0 || d.writesThrough(func(slot *marshal.Slot) bool { return slot.Kind == marshal.Map }):
		return "it changes a map"
	case d.mayUseAtomics():
		return "it uses sync/atomic"
	case d.sharesPointers():
		return "it stores pointers in memory that other iterations may reach"
	case !d.layBins():
		return "the bins of its histogram are too many, lie behind pointers, or are among other data that it uses"
	}
	return ""
}

// whyNotOnCores is the reason why the CPU cannot run parts beside devices, or "".
func (e *execution) whyNotOnCores() string {
	switch {
	case e.plan.Prints: // the CPU would print at once, ahead of its turn
		return "the loop prints"
	case e.mustNotSpeculateOnCPU():
		return "the loop may have to start again after calls whose effects are unknown"
	}
	return ""
}

// writesThrough reports whether the loop writes what one of the chosen pointers in memory leads to.
func (e *execution) writesThrough(chosen func(*marshal.Slot) bool) bool {
	return slices.ContainsFunc(e.plan.Shapes, func(shape marshal.Shape) bool {
		return slices.ContainsFunc(shape.Slots, func(slot marshal.Slot) bool { return slot.Use&marshal.Write != 0 && chosen(&slot) })
	})
}

func (e *execution) mayUseAtomics() bool {
	if e.call.plan.Version >= plan.Version3 || !e.plan.General.Heavy {
		return e.plan.Atomics
	}
	for r, region := range e.plan.Regions {
		if e.writesRegion(r) && (len(region.Accesses) == 0 || e.someAccess(r, func(a plan.Access) bool { return a.Atomic })) {
			return true
		}
	}
	return e.someSlot(marshal.Write)
}

// sharesPointers reports whether one part might store a pointer or a length while the memory of another is walked.
func (d *division) sharesPointers() bool {
	holdsPointers := func(shape int) bool { return len(d.plan.Shapes[shape].Slots) > 0 }
	if d.plan.ScalarStores {
		return false
	}
	for r, root := range d.roots {
		if d.writesRegion(r) && holdsPointers(root.Shape) && !d.keepsApart(r) {
			return true
		}
	}
	return d.writesThrough(func(slot *marshal.Slot) bool { return holdsPointers(slot.Shape) })
}

// keepsApart reports whether no two parts need the same bytes of a region.
func (d *division) keepsApart(region int) bool {
	rows := d.axes[0].count
	if rows < 2 || d.grain%d.row() != 0 || d.sharesObject(region) {
		return false
	}
	return !d.footprintOf(0, rows/2).Extent(region).Meets(d.footprintOf(rows/2, rows).Extent(region))
}

// maxPrivateBins bounds the bytes that a device has to send back with each part, and that the host merges.
const maxPrivateBins = 16 << 20

// layBins finds out where the loop's histograms have their bins, and reports whether each device can have its own.
func (d *division) layBins() bool {
	if len(d.histograms) == 0 {
		return true
	}
	layouts := map[int]privatebins.Layout{}
	for r, root := range d.roots {
		accesses, shape := d.plan.Regions[r].Accesses, &d.plan.Shapes[root.Shape]
		if !d.writesRegion(r) || len(accesses) > 0 && !d.someAccess(r, func(a plan.Access) bool { return a.Operator != plan.NoOperator }) {
			continue
		}
		layout, ok := privatebins.LayoutOf(accesses, shape.Size, d.bounds)
		if !ok || len(shape.Slots) > 0 || root.Hi > maxPrivateBins {
			return false
		}
		layouts[r] = layout
	}
	if d.someSlot(marshal.Write) {
		return false
	}
	d.layouts = layouts
	return true
}
