// Package footprint works out, before a loop runs, which bytes its iterations
// touch and whether they could meet in any of them.
//
// The compiler describes each access as a sum of terms from the start of a
// region. Only at the call are the regions' addresses and the terms' scales
// known, and with them whether two arguments overlap.
//
// This package serves the runtime and is not offered for import.
package footprint

import (
	"slices"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Span is the addresses from Lo up to, but not including, Hi.
type Span struct{ Lo, Hi int64 }

// Empty reports whether s holds no byte.
func (s Span) Empty() bool { return s.Lo >= s.Hi }

// Meets reports whether s and t share a byte.
func (s Span) Meets(t Span) bool { return max(s.Lo, t.Lo) < min(s.Hi, t.Hi) }

func (s Span) hull(t Span) Span { return Span{min(s.Lo, t.Lo), max(s.Hi, t.Hi)} }

// An Axis is the values of one counter of a nest: Start + k*Step for each k below Count, which is positive.
type Axis struct{ Start, Step, Count int64 }

// A Footprint is the accesses of one execution of a loop.
type Footprint struct {
	axes     [plan.MaxAxes]Axis
	objects  []Span
	accesses []access
}

type access struct {
	region                int
	write, always, update bool
	atomic                bool
	operator              plan.Operator
	size                  int64     // 0 if it stands for all that is done to a region
	lattices              []lattice // only in a loop with histograms
	extent                Span      // not empty
	known                 bool      // whether it has a pattern
	pattern
}

// New places the regions' accesses in memory, given the object that each region
// points to and the values of the loop's Bounds.
func New(regions []plan.Region, objects []Span, bounds []plan.Interval, axes []Axis) *Footprint {
	return new(Footprint).Reset(regions, objects, bounds, axes)
}

// Reset is New in the memory of f.
func (f *Footprint) Reset(regions []plan.Region, objects []Span, bounds []plan.Interval, axes []Axis) *Footprint {
	*f = Footprint{objects: append(f.objects[:0], objects...), accesses: f.accesses[:0]}
	for k := copy(f.axes[:], axes); k < len(f.axes); k++ {
		f.axes[k].Count = 1
	}
	count, binned := 0, false
	for _, region := range regions {
		count += max(1, len(region.Accesses))
		binned = binned || slices.ContainsFunc(region.Accesses, func(a plan.Access) bool { return a.Operator != plan.NoOperator })
	}
	f.accesses = slices.Grow(f.accesses, count)

	for r, region := range regions {
		object := objects[r]
		if len(region.Accesses) == 0 && region.Target.Use&marshal.Follow != 0 && !object.Empty() {
			f.accesses = append(f.accesses, access{region: r, write: region.Target.Use&marshal.Write != 0, extent: object})
		}
		for k := range region.Accesses {
			planned := &region.Accesses[k]
			a := access{region: r, write: planned.Write, always: planned.Always, update: planned.Update, atomic: planned.Atomic}
			if a.extent = cut(bounds[planned.Extent], planned.Size, object); !a.extent.Empty() {
				a.pattern, a.known = f.newPattern(planned, object.Lo, bounds)
				if a.operator, a.size = planned.Operator, planned.Size; binned {
					a.lattices = newLattices(planned, object.Lo, bounds)
				}
				f.accesses = append(f.accesses, a)
			}
		}
	}
	return f
}

// cut is the part of an object that size bytes at any of these offsets can cover. A check stops the rest.
func cut(offsets plan.Interval, size int64, object Span) Span {
	first, last := max(offsets.Lo, 0), min(offsets.Hi, object.Hi-object.Lo-size)
	if first > last {
		return Span{}
	}
	return Span{object.Lo + first, object.Lo + last + size}
}

// Start is the address of a region's object.
func (f *Footprint) Start(region int) int64 { return f.objects[region].Lo }

// Extent encloses what the loop touches through a region. If that is nothing, it is empty and at the object's start.
func (f *Footprint) Extent(region int) Span {
	extent := Span{f.objects[region].Lo, f.objects[region].Lo}
	for k := range f.accesses {
		switch a := &f.accesses[k]; {
		case a.region != region:
		case extent.Empty():
			extent = a.extent
		default:
			extent = extent.hull(a.extent)
		}
	}
	return extent
}

// Touches reports whether the loop may read or write any of s.
func (f *Footprint) Touches(s Span) bool {
	return f.some(func(a *access) bool { return a.extent.Meets(s) })
}

// Writes reports whether the loop may write any of s through a region.
func (f *Footprint) Writes(region int, s Span) bool {
	return f.some(func(a *access) bool { return a.region == region && a.write && a.extent.Meets(s) })
}

func (f *Footprint) some(holds func(*access) bool) bool {
	for k := range f.accesses {
		if holds(&f.accesses[k]) {
			return true
		}
	}
	return false
}
