package runtime

import (
	"slices"

	"github.com/gokernel/gokernel/internal/arith"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A part is a stretch of a loop that runs by itself. A device gets only the memory that the part touches, and its
// writes are on the host when it ends. What must come in the order of the iterations waits here until the parts are joined.
type part struct {
	stretch

	totals driver.Addr // of the whole loop, if it is a scan that may have several parts
	terms  *termsPass  // if it is not nil, the part only finds the totals of its tiles

	work     work // a branch of the loop's
	failure  *failure
	appended []portion // to each filter
	texts    []text
}

// narrowed is the execution as a part of it sees it, in a call of the part's device.
func (e *execution) narrowed(c *Call, p *part) *execution {
	n := &execution{
		Loop: Loop{axes: e.axes, captured: e.captured, filters: e.filters, exit: e.exit, histograms: e.histograms, work: p.work},
		call: c, index: e.index, plan: e.plan, iterations: e.iterations,
		inputs: e.inputs, bounds: e.bounds, guarded: e.guarded, meter: e.meter,
		footprint: *e.footprintOf(p.lo/e.row(), arith.CeilDiv(p.hi, e.row())), roots: slices.Clone(e.roots),
	}
	n.sequels.all = e.sequels.all
	for r := range n.roots {
		root, extent, start := &n.roots[r], n.footprint.Extent(r), e.objectOf(r).Lo
		root.Lo, root.Hi, root.Covered, root.Dense = extent.Lo-start, extent.Hi-start, false, false
	}
	return n
}

// setAside takes the place of appending and printing, when a part is committed.
func (o *offload) setAside(texts []text) {
	o.part.texts, o.part.appended = texts, nil
	for i, g := range o.sequels.gatherers() {
		o.part.appended = append(o.part.appended, g.fetched(&o.spools[i]))
	}
}

// passesThrough reports whether the iterations move along a region, so that a 64th of them touch no more than some fraction of it.
func (e *execution) passesThrough(region int, fraction int64) bool {
	const sampled = 64
	rows, whole := e.axes[0].count, e.roots[region].Hi-e.roots[region].Lo
	sample := arith.CeilDiv(rows, sampled)
	return !slices.ContainsFunc([]int{0, rows - sample}, func(lo int) bool {
		touched := e.footprintOf(lo, lo+sample).Extent(region)
		return (touched.Hi-touched.Lo)*fraction > whole
	})
}

// A burden is the memory that the regions of a loop take on a device, apart from what pointers in them lead to.
type burden struct {
	passing []bool // for each region, whether a part needs only its own share of it

	shared, largestShared int64   // bytes that every part needs
	each                  float64 // those that an iteration adds
	objects               int64   // the whole slices, which are what stays on a device
}

func (e *execution) weigh() (b burden) {
	for r, root := range e.roots {
		size := root.Hi - root.Lo
		if b.passing = append(b.passing, size > 0 && e.passesThrough(r, 2)); b.passing[r] {
			b.each += float64(size) / float64(e.iterations)
		} else {
			b.shared, b.largestShared = b.shared+size, max(b.largestShared, size)
		}
		b.objects += root.Size
	}
	return b
}

// partBytes is enough to use the bus well, and little enough to cross it in a few milliseconds.
const partBytes = 256 << 20

// most is the iterations that a part should have on a device with so much memory, which busy of them keep busy.
func (b *burden) most(memory uint64, busy, iterations int) int {
	room := float64(memory) - float64(b.shared)
	if room <= 0 { // regions that overlap have counted twice, or it will not do
		room = float64(memory) / 2
	}
	return int(min(float64(iterations), room*3/4/b.each, max(partBytes/b.each, float64(stepGrowth*busy))))
}

// writesRegion is false for one that the loop would write, but of which it touches nothing.
func (e *execution) writesRegion(r int) bool {
	return e.roots[r].Use&marshal.Write != 0 && e.roots[r].Lo < e.roots[r].Hi
}

func (e *execution) someAccess(region int, holds func(plan.Access) bool) bool {
	return slices.ContainsFunc(e.plan.Regions[region].Accesses, holds)
}
