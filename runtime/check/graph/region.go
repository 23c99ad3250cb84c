package graph

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"
)

// An extent is a range of addresses within one Go object.
type extent struct {
	at   unsafe.Pointer
	size uintptr
}

func (e extent) start() uintptr { return uintptr(e.at) }
func (e extent) end() uintptr   { return uintptr(e.at) + e.size }

// overlapping returns those of some ordered, disjoint ranges that have a byte of e.
func overlapping[R interface {
	start() uintptr
	end() uintptr
}](ranges []R, e extent) []R {
	ranges = ranges[sort.Search(len(ranges), func(i int) bool { return ranges[i].end() > e.start() }):]
	return ranges[:sort.Search(len(ranges), func(i int) bool { return ranges[i].start() >= e.end() })]
}

// A region is a union of objects that overlap.
type region struct {
	extent
	unit    *shape // what it is an array of
	sources source
	index   int
	before  unsafe.Pointer // a copy of its contents, unless it is constant
}

// moves reports whether worlds can have copies of their own.
func (s source) moves() bool { return s == argument }

// isConstant reports whether the function cannot write it.
func (s source) isConstant() bool { return s == readVariable }

// isShared reports whether worlds must take turns with it.
func (s source) isShared() bool { return !s.moves() && !s.isConstant() }

// regions merges the objects. Overlapping ones are in one array or one is a part of
// the other, unless package unsafe has made them so. The largest unit describes them all.
func (w *walker) regions() []*region {
	objects := slices.DeleteFunc(slices.Concat(w.objects, w.arrays), func(o *object) bool { return o.table != nil })
	slices.SortFunc(objects, func(a, b *object) int {
		return cmp.Or(cmp.Compare(uintptr(a.at), uintptr(b.at)), cmp.Compare(b.unit().size, a.unit().size))
	})
	var regions []*region
	var last *region
	for _, o := range objects {
		if last == nil || uintptr(o.at) >= last.end() {
			last = &region{extent: extent{o.at, 0}, unit: o.unit(), index: len(regions)}
			regions = append(regions, last)
		}
		last.sources |= o.source
		reach := uintptr(o.at) + o.bytes() - last.start()
		fits := last.unit.flat && o.flat || !last.unit.flat && (reach <= last.size || reach%last.unit.size == 0 && o.unit().size == last.unit.size)
		if !fits {
			w.obstruct("%s overlaps memory of another type", o.path(0))
		}
		last.size = max(last.size, reach)
	}
	return regions
}

// unit is s without the arrays around it.
func (s *shape) unit() *shape {
	for s.kind == array {
		s = s.elem()
	}
	return s
}

// duplicate copies the region's contents from src to new memory.
func (r *region) duplicate(src unsafe.Pointer) unsafe.Pointer {
	if r.unit.flat { // it may be seen as several types, so only its alignment matters
		skew := r.start() % 8
		dst := unsafe.Add(unsafe.Pointer(&make([]uint64, (skew+r.size+7)/8)[0]), skew)
		copyBytes(dst, src, r.size)
		return dst
	}
	dst := r.unit.allocate(r.count())
	r.unit.copy(dst, src, r.count())
	return dst
}

func (r *region) count() int { return int(r.size / r.unit.size) }
