package graph

import (
	"maps"
	"unsafe"
)

// restore gives shared memory other contents. It stores only what differs, and only in fields that the
// function names, since most of what a function may write it merely reads, as others may be doing.
func (s *Snapshot) restore(contents func(*region) unsafe.Pointer, entriesOf func(*table) entries) {
	for _, o := range s.objects {
		r := s.regionOf(o.at, 1)
		if o.table != nil || o.via == boxed || !r.sources.isShared() {
			continue
		}
		saved := unsafe.Add(contents(r), uintptr(o.at)-r.start())
		if sameBytes(o.at, saved, o.bytes()) {
			continue
		}
		o.visit(0, o.count, o.use, func(part *shape, at uintptr, u use) bool {
			dst, src := unsafe.Add(o.at, at), unsafe.Add(saved, at)
			differs := u != hidden && !sameBytes(dst, src, part.size)
			if differs && u == named && !part.isComposite() {
				part.copy(dst, src, 1)
			}
			return differs
		})
	}
	for _, t := range s.tables {
		if t.sources.isShared() && !maps.Equal(t.tally(t.entriesOf(t.at)), t.tally(entriesOf(t))) {
			t.fill(t.at, entriesOf(t))
		}
	}
}

// tally counts entries by their bytes.
func (t *table) tally(e entries) map[string]int {
	counts, size := map[string]int{}, t.elem().size
	for i := range uintptr(e.count) {
		counts[unsafe.String((*byte)(unsafe.Add(e.data, i*size)), size)]++
	}
	return counts
}
