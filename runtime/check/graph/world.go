package graph

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// A World is the memory of one run of a function.
type World struct {
	*Snapshot
	Args    []reflect.Value
	Results []Root

	homes   []home                    // by region
	ordered []home                    // by address
	maps    map[*table]unsafe.Pointer // its own for each of the caller's
	origins map[unsafe.Pointer]*table // the reverse
	frozen  map[*table]entries        // of the shared maps
}

// A home is where a world has a region.
type home struct {
	extent
	of       *region
	contents unsafe.Pointer // elsewhere, once a shared region has been passed on
}

// Original is the caller's own memory, as the run that has just ended left it.
func (s *Snapshot) Original() *World {
	w := s.newWorld(false)
	w.freeze()
	return w
}

// Run calls f with a new world, which is as the caller's memory was before the call.
// It then leaves shared memory as it is in original.
func (s *Snapshot) Run(original *World, f func(*World)) *World {
	w := s.newWorld(true)
	defer s.restore(func(r *region) unsafe.Pointer { return original.homes[r.index].contents }, func(t *table) entries { return original.frozen[t] })
	s.restore(func(r *region) unsafe.Pointer { return r.before }, func(t *table) entries { return t.entries })
	f(w)
	w.freeze()
	return w
}

func (s *Snapshot) newWorld(moved bool) *World {
	w := &World{Snapshot: s, maps: map[*table]unsafe.Pointer{}, origins: map[unsafe.Pointer]*table{}}
	for _, r := range s.regions {
		at := r.at
		if moved && r.sources.moves() {
			at = r.duplicate(r.before)
		}
		w.homes = append(w.homes, home{extent{at, r.size}, r, at})
	}
	w.ordered = slices.SortedFunc(slices.Values(w.homes), func(a, b home) int { return cmp.Compare(a.start(), b.start()) })
	for _, t := range s.tables {
		at := t.at
		if moved && t.sources.moves() {
			at = reflect.MakeMapWithSize(t.Type, t.entries.count).UnsafePointer()
		}
		w.maps[t], w.origins[at] = at, t
	}
	if moved {
		w.relocateAll()
	}
	for _, arg := range s.args {
		t := arg.Value.Type()
		w.Args = append(w.Args, reflect.NewAt(t, w.address(arg.Value.Addr().UnsafePointer(), t.Size())).Elem())
	}
	return w
}

// relocateAll fills the maps last, since hashing a key may follow its pointers.
func (w *World) relocateAll() {
	for _, h := range w.homes {
		if h.of.sources.moves() && !h.of.unit.flat {
			w.relocate(h.of.unit, h.at, h.of.count())
		}
	}
	for _, t := range w.tables {
		if entry, count := t.elem(), t.entries.count; t.sources.moves() {
			own := entries{entry.allocate(count), count}
			entry.copy(own.data, t.entries.data, count)
			w.relocate(entry, own.data, count)
			t.fill(w.maps[t], own)
		}
	}
}

// relocate makes copied values point into w, and releases their mutexes.
func (w *World) relocate(s *shape, values unsafe.Pointer, count int) {
	s.visit(0, count, named, func(part *shape, at uintptr, u use) bool {
		switch p := unsafe.Add(values, at); part.kind {
		case pointer:
			storePointer(p, w.address(loadPointer(p), part.elem().size))
		case slice:
			h, size := (*header)(p), part.elem().size
			if size > 0 && (!w.conduct.Reslices || u != named) {
				h.cap = h.len
			}
			h.data = w.address(h.data, size*uintptr(h.cap))
		case mapping:
			if t := w.tableAt[loadPointer(p)]; t != nil {
				storePointer(p, w.maps[t])
			}
		case boxed:
			if u != named {
				break // it may have been copied halfway through an assignment
			}
			if held, at, direct := part.unbox(p); direct {
				w.relocate(held, at, 1)
			} else if held != nil {
				(*box)(p).data = w.address(at, held.size)
			}
		case mutex:
			reflect.NewAt(part.Type, p).Elem().SetZero()
		}
		return !part.flat && u != hidden
	})
}

// address is where w has these bytes of the caller's.
func (w *World) address(p unsafe.Pointer, size uintptr) unsafe.Pointer {
	if r := w.regionOf(p, size); r != nil && size > 0 {
		return unsafe.Add(w.homes[r.index].at, uintptr(p)-r.start())
	}
	return p
}

// origin is the caller's pointer for one of w's, or nil if it points to nothing in the snapshot.
func (w *World) origin(p unsafe.Pointer) unsafe.Pointer {
	if t := w.origins[p]; t != nil {
		return t.at
	}
	if found := overlapping(w.ordered, extent{p, 1}); len(found) > 0 {
		return unsafe.Add(found[0].of.at, uintptr(p)-found[0].start())
	}
	return nil
}

// freeze saves what the run has left in shared memory.
func (w *World) freeze() {
	for i, h := range w.homes {
		if h.of.sources.isShared() {
			w.homes[i].contents = h.of.duplicate(h.at)
		}
	}
	w.frozen = map[*table]entries{}
	for _, t := range w.tables {
		if t.sources.isShared() {
			w.frozen[t] = t.entriesOf(t.at)
		}
	}
}
