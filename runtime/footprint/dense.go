package footprint

import "github.com/gokernel/gokernel/runtime/plan"

// Dense reports whether a loop that ends normally has written all of a region's
// Extent and read none of it, so that the old contents do not matter.
func (f *Footprint) Dense(region int) bool {
	extent := f.Extent(region)
	if f.some(func(a *access) bool {
		return a.extent.Meets(extent) && (!a.write || a.update || a.atomic || a.operator != plan.NoOperator || a.region != region)
	}) {
		return false
	}
	for k := range f.accesses {
		if a := &f.accesses[k]; a.region == region && a.regular() {
			return f.tiled(a) == extent
		}
	}
	return false
}

// tiled is the bytes that a covers without a gap, together with the writes next to it in each iteration.
func (f *Footprint) tiled(a *access) Span {
	cell := a.cell
	for grew := true; grew; {
		grew = false
		for k := range f.accesses {
			b := &f.accesses[k]
			adjoins := b.cell.Lo <= cell.Hi && cell.Lo <= b.cell.Hi
			if b.region == a.region && b.regular() && b.strides == a.strides && adjoins && cell.hull(b.cell) != cell {
				cell, grew = cell.hull(b.cell), true
			}
		}
	}
	width := cell.Hi - cell.Lo
	for _, d := range f.withCounters(make([]digit, 0, plan.MaxAxes), &a.pattern) {
		if d.stride > width {
			return Span{}
		}
		width += d.stride * d.steps
	}
	for k, stride := range a.strides {
		cell.Lo += min(stride, 0) * (f.axes[k].Count - 1)
	}
	return Span{cell.Lo, cell.Lo + width}
}
