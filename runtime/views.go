package runtime

import (
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/footprint"
)

// This file finds the overlap that a footprint does not show: that of slices and pointers which
// the iterations load for themselves, as in a callee that is not inlined, and that of different types.

// A view is the memory behind a slice or pointer that the loop uses.
type view struct {
	footprint.Span
	shape   *marshal.Shape // of an element
	pointer bool
	written bool
	region  int // or noRegion
}

const noRegion = -1

// compareViews returns an inOrder if a view that is written overlaps another in a way that the kernels do not allow for.
func (e *execution) compareViews(objects []footprint.Span) error {
	if !mayWrite(e.plan) && !e.someSlot(marshal.Write) {
		return nil
	}
	if err := e.findViews(objects); err != nil {
		return err
	}
	independent := e.plan.Unchecked || e.iterations == 1
	for i := range e.views {
		for j := range i {
			switch v, w := &e.views[i], &e.views[j]; {
			case !v.Meets(w.Span) || !e.writesInto(v, w) && !e.writesInto(w, v):
			case v.puns(w):
				return inOrder("slices or pointers of different types overlap")
			case v.region == noRegion && !independent && v.isShiftedFrom(w):
				return inOrder(footprint.Overlapping)
			}
		}
	}
	return nil
}

// findViews lists the regions, and then what their variables and structs hold.
func (e *execution) findViews(objects []footprint.Span) error {
	e.views = e.views[:0]
	for r := range e.plan.Regions {
		e.addView(objects[r], &e.plan.Regions[r].Target, e.plan.Regions[r].Target.Use, r)
	}
	schema := marshal.Schema{Shapes: e.plan.Shapes, Types: e.plan.Types}
	for r, root := range e.roots {
		if !e.views[r].isHolder() || root.Lo >= root.Hi {
			continue
		}
		err := schema.Nearby(root, e.claimToRead, func(found marshal.Referent) {
			e.addView(spanAt(found.Ptr, found.Size), found.Slot, found.Use, noRegion)
		})
		if err != nil {
			return err
		}
	}
	if len(e.views) > len(objects) {
		return e.trimViews()
	}
	return nil
}

func (e *execution) addView(s footprint.Span, slot *marshal.Slot, use marshal.Use, region int) {
	e.views = append(e.views, view{s, &e.plan.Shapes[slot.Shape], slot.Kind == marshal.Pointer, use&marshal.Write != 0, region})
}

// trimViews leaves out capacity that no access is known to reach, for that of one half of an array holds the other.
func (e *execution) trimViews() error {
	for r := range e.plan.Regions {
		region := &e.plan.Regions[r]
		if region.Target.Use&marshal.Spare == 0 || len(region.Accesses) > 0 {
			continue
		}
		var err error
		if e.views[r].Span, err = e.object(region, false); err != nil {
			return err
		}
	}
	return nil
}

// writesInto reports whether the loop may write through v what it touches through w.
func (e *execution) writesInto(v, w *view) bool {
	touched := w.Span
	if w.region != noRegion {
		touched = e.footprint.Extent(w.region)
	}
	return v.written && v.Meets(touched) && (v.region == noRegion || e.footprint.Writes(v.region, touched))
}

// isHolder reports whether v is of one value that has slices or pointers in it.
func (v *view) isHolder() bool { return v.pointer && len(v.shape.Slots) > 0 }

func (v *view) size() int64 { return v.Hi - v.Lo }

// isShiftedFrom reports whether one index would mean different elements in two views that meet.
// Where it means the same, the author's promise covers both. A holder may well have a slice of its own array.
func (v *view) isShiftedFrom(w *view) bool {
	isPart := v.pointer && v.size() < w.size() || w.pointer && w.size() < v.size()
	return !v.isHolder() && !w.isHolder() && (v.Lo != w.Lo || isPart)
}

// puns reports whether two views that meet take the same bytes for different types, which kernels assume of none.
func (v *view) puns(w *view) bool {
	a, b := v.shape.Kinds, w.shape.Kinds
	return a != b && a != 0 && b != 0 && !v.mayBeFieldOf(w) && !w.mayBeFieldOf(v)
}

func (v *view) mayBeFieldOf(w *view) bool {
	return v.shape.Kinds&^w.shape.Kinds == 0 && v.size() <= w.shape.Size
}
