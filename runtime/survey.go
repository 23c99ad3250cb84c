package runtime

import (
	"slices"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/footprint"
	"github.com/gokernel/gokernel/runtime/plan"
)

// survey works out what the loop will touch and which of its checks can fail.
// The error is an inOrder if iterations would depend on each other.
func (e *execution) survey() error {
	e.short = e.isShort()
	if e.oneCore = e.short; e.short && e.keepsPlainOrder() {
		return errPlain
	}
	if err := e.readInputs(); err != nil {
		return err
	}
	axes := e.appendAxes(make([]footprint.Axis, 0, plan.MaxAxes))
	plain := e.isBestPlain(axes)
	if plain && e.call.scope.Vacant() {
		return errPlain
	}
	objects := zeroed(make([]footprint.Span, 0, 8), len(e.plan.Regions))
	for r := range objects {
		var err error
		if objects[r], err = e.object(&e.plan.Regions[r], e.plan.Regions[r].Target.Use&marshal.Spare != 0); err != nil {
			return err
		}
	}
	if e.short && e.onlyReads(objects) {
		return nil
	}
	if plain && e.areOnHost(objects) {
		e.setRoots(objects, func(r int) footprint.Span { return objects[r] })
		return e.leaveToStub()
	}
	e.evaluate(axes)
	e.footprint.Reset(e.plan.Regions, objects, e.bounds, axes)
	if reason := e.dependence(axes); reason != "" {
		return reason
	}
	e.setRoots(objects, e.footprint.Extent)
	return e.compareViews(objects)
}

func (e *execution) setRoots(objects []footprint.Span, extentOf func(region int) footprint.Span) {
	e.roots = zeroed(e.roots, len(objects))
	for r := range e.plan.Regions {
		region, extent := &e.plan.Regions[r], extentOf(r)
		e.roots[r] = marshal.Root{
			Ptr: e.inputs[region.Input].pointer, Lo: extent.Lo - objects[r].Lo, Hi: extent.Hi - objects[r].Lo,
			Shape: region.Target.Shape, Use: region.Target.Use, Size: objects[r].Hi - objects[r].Lo,
		}
	}
}

// appendAxes adds the values that the counters take to a list, which can thus be on the caller's stack.
func (e *execution) appendAxes(axes []footprint.Axis) []footprint.Axis {
	for _, a := range e.axes {
		axes = append(axes, footprint.Axis{Start: a.start, Step: a.step, Count: int64(a.count)})
	}
	return axes
}

func (e *execution) objectOf(region int) footprint.Span {
	return spanAt(e.roots[region].Ptr, e.roots[region].Size)
}

func (e *execution) sharesObject(region int) bool {
	for other := range e.roots {
		if other != region && e.objectOf(other).Meets(e.objectOf(region)) {
			return true
		}
	}
	return false
}

// footprintOf is that of a range of the outermost axis.
func (e *execution) footprintOf(lo, hi int) *footprint.Footprint {
	axes := e.appendAxes(make([]footprint.Axis, 0, plan.MaxAxes))
	axes[0].Start, axes[0].Count = axes[0].Start+int64(lo)*axes[0].Step, int64(hi-lo)
	part := execution{plan: e.plan, inputs: e.inputs}
	part.evaluate(axes)
	objects := make([]footprint.Span, len(e.roots))
	for r := range objects {
		objects[r] = e.objectOf(r)
	}
	return footprint.New(e.plan.Regions, objects, part.bounds, axes)
}

// evaluate computes the plan's Bounds, and from them the Guards that do not depend on a device.
func (e *execution) evaluate(axes []footprint.Axis) {
	e.evaluateFirst(len(e.plan.Bounds), axes)
	e.guarded = e.plan.Fast.Name != "" && !slices.ContainsFunc(e.plan.Guards, func(g plan.Guard) bool {
		return !isAlignment(g) && !g.Kind.Admits(e.bounds[g.Bound])
	})
}

func (e *execution) evaluateFirst(count int, axes []footprint.Axis) {
	intervals := make([]plan.Interval, 0, 32)
	for _, in := range e.inputs {
		intervals = append(intervals, plan.Point(int64(in.bits)))
	}
	for _, a := range axes {
		intervals = append(intervals, plan.Progression(a.Start, a.Step, a.Count))
	}
	inputs, counters := intervals[:len(e.inputs)], intervals[len(e.inputs):]
	e.bounds = plan.Evaluate(e.bounds[:0], e.plan.Bounds[:count], inputs, counters)
}

// dependence says why iterations would depend on each other, or is empty.
func (e *execution) dependence(axes []footprint.Axis) inOrder {
	if e.termsOverlap() || slices.ContainsFunc(e.plan.Rivals, e.rivalsMeet) || len(e.histograms) > 0 && !e.plan.Unchecked && e.footprint.MayHideBins() {
		return inOrder(footprint.Overlapping)
	}
	if e.filtersOverlap() {
		return "the spare capacity of a slice that the loop appends to overlaps other memory that it uses"
	}
	if e.sharesTally() {
		return "the loop has a second name for a map that it accumulates into"
	}
	if dependence := e.footprint.Dependence(e.plan.Unchecked); dependence != footprint.None {
		return inOrder(dependence)
	}
	if slices.ContainsFunc(e.plan.Selections, func(s plan.Selection) bool { return footprint.Collide(s, e.bounds, axes) }) {
		return inOrder(footprint.Accumulates)
	}
	// The rest guards what the compiler has moved out of the loop, which no promise covers.
	for r := range e.plan.Regions {
		if e.plan.Regions[r].Target.Use&marshal.Write == 0 {
			continue
		}
		// The compiler vouches for what it has the host read through the region's own pointer.
		own := e.plan.Regions[r].Input
		if slices.ContainsFunc(e.loads, func(l load) bool { return l.through != own && e.footprint.Writes(r, l.Span) }) {
			return "a write overlaps a value that every iteration reads"
		}
	}
	if e.targetsOverlap(e.footprint.Touches) {
		return "an accumulator overlaps other memory that the loop uses"
	}
	return ""
}

func (e *execution) rivalsMeet(r plan.Rivals) bool {
	return e.footprint.Writes(r.Written, e.footprint.Extent(r.Other)) &&
		r.MayMeet(e.bounds, e.footprint.Start(r.Written)-e.footprint.Start(r.Other))
}

// targetsOverlap reports whether an accumulator overlaps another, an input, or what the iterations touch.
func (e *execution) targetsOverlap(touches func(footprint.Span) bool) bool {
	earlier := make([]footprint.Span, 0, 8)
	for _, target := range e.work.targets() {
		span := spanAt(pointee(target))
		loaded := slices.ContainsFunc(e.loads, func(l load) bool { return l.Meets(span) })
		if touches(span) || loaded || slices.ContainsFunc(earlier, span.Meets) {
			return true
		}
		earlier = append(earlier, span)
	}
	return false
}
