package marshal

import "unsafe"

// A reach is the range that one root, pointer, slice or string leads to.
type reach struct {
	ptr    unsafe.Pointer
	size   int64
	word   unsafe.Pointer // where ptr was found; nil for a root
	holder int32          // a reach that contains word
	block  int32          // set by merge
	shape  int32
	traits traits
}

// traits are facts about a reach, and about a block that has such a reach.
type traits uint8

const (
	written traits = 1 << iota // the kernel may write it
	needed                     // its bytes must be sent: it is neither empty nor dense
	sliced                     // a slice with capacity left may come to point at its end
	rooted                     // a root leads to it
	pointy                     // it holds pointers
	placed                     // a block that is in the other address space already
)

// A scan is a part of a reach whose slots are followed: the bytes [lo, hi) of
// an array that starts at origin. Each element is in one scan for each of its
// shapes, however many reaches contain it.
type scan struct {
	origin unsafe.Pointer
	lo, hi int64
	reach  int32
}

// header is the layout of a slice. Strings and pointers have a prefix of it.
type header struct {
	ptr      unsafe.Pointer
	len, cap int
}

// walk fills in the reaches and scans. It goes depth first, the order in which
// graphs are usually allocated, so that every later step moves through memory in order.
func (m *Image) walk(shapes []Shape, roots []Root) {
	m.shapes, m.roots = shapes, roots
	m.visited.init(len(shapes))
	for i := range roots {
		m.starts = append(m.starts, m.start(&roots[i]))
	}
	var waiting []Span // a stack of runs of scans
	for known := int64(0); ; {
		if found := int64(len(m.scans)); found > known {
			waiting, known = append(waiting, Span{known, found}), found
		}
		if len(waiting) == 0 {
			return
		}
		top := &waiting[len(waiting)-1]
		s := m.scans[top.Lo]
		if top.Lo++; top.Lo == top.Hi {
			waiting = waiting[:len(waiting)-1]
		}
		m.eachSlot(int(m.reaches[s.reach].shape), 0, s.lo, s.hi, func(offset int64, slot *Slot) {
			if slot.Use != 0 && slot.Kind != Opaque {
				m.follow(unsafe.Add(s.origin, offset), slot, s.reach)
			}
		})
	}
}

// start adds the reach of a root.
func (m *Image) start(root *Root) int32 {
	if root.Ptr == nil || root.Use == 0 {
		return none
	}
	r := reach{ptr: root.Ptr, shape: int32(root.Shape), traits: rooted | sliced}
	lo, hi := root.Lo, root.Hi
	if lo >= hi {
		return m.add(r)
	}
	if root.Use&Write != 0 || root.Dense {
		r.traits |= written
	}
	shape := &m.shapes[root.Shape]
	const mask = int64(unsafe.Sizeof(root.Ptr) - 1)
	if m.hasSlot(root.Shape, lo&^mask, hi) {
		lo, hi = lo&^mask, (hi+mask)&^mask // half of a pointer cannot be translated
		r.traits |= pointy
	}
	if r.traits&pointy != 0 || !root.Dense {
		r.traits |= needed
	}
	r.ptr, r.size = unsafe.Add(root.Ptr, lo), hi-lo
	index := m.add(r)
	if r.traits&pointy == 0 {
		return index
	}

	// Elements that the range cuts do not count as visited.
	wholeLo := min(hi, (lo+shape.Size-1)/shape.Size*shape.Size)
	wholeHi := max(wholeLo, hi/shape.Size*shape.Size)
	if lo < wholeLo {
		m.scans = push(m.scans, scan{root.Ptr, lo, wholeLo, index})
	}
	if wholeLo < wholeHi {
		m.queue(index, unsafe.Add(root.Ptr, wholeLo), (wholeHi-wholeLo)/shape.Size)
	}
	if wholeHi < hi {
		m.scans = push(m.scans, scan{root.Ptr, wholeHi, hi, index})
	}
	return index
}

// hasSlot reports whether a slot starts in the bytes [lo, hi) of an array of a shape.
func (m *Image) hasSlot(shape int, lo, hi int64) (found bool) {
	m.eachSlot(shape, 0, lo, min(hi, lo+m.shapes[shape].Size), func(int64, *Slot) { found = true })
	return found
}

// follow adds the reach of the slot at word.
//
//go:norace
//go:nocheckptr
func (m *Image) follow(word unsafe.Pointer, slot *Slot, holder int32) {
	h := (*header)(word)
	r := reach{ptr: h.ptr, word: word, holder: holder, shape: int32(slot.Shape)}
	if r.ptr == nil {
		return
	}
	count := int64(1)
	switch {
	case slot.Kind == Slice && slot.Use&Spare != 0:
		count = int64(h.cap)
	case slot.Kind == Slice:
		count = int64(h.len)
		if h.cap > h.len {
			r.traits |= sliced
		}
	case slot.Kind == String:
		count = int64(h.len)
	}
	shape := m.target(slot)
	if r.size = count * shape.Size; r.size > 0 {
		r.traits |= needed
		if slot.Use&Write != 0 {
			r.traits |= written
		}
		if len(shape.Slots) > 0 {
			r.traits |= pointy
		}
	}
	if index := m.add(r); r.traits&pointy != 0 {
		m.queue(index, r.ptr, count)
	}
}

var byteShape = Shape{Size: 1}

// target returns the shape of the elements that a slot points to.
func (m *Image) target(slot *Slot) *Shape {
	if slot.Kind == String {
		return &byteShape
	}
	return &m.shapes[slot.Shape]
}

func (m *Image) add(r reach) int32 {
	m.reaches = push(m.reaches, r)
	return int32(len(m.reaches) - 1)
}

// queue adds scans for those of a reach's count elements at p that have none yet.
func (m *Image) queue(reach int32, p unsafe.Pointer, count int64) {
	shape := m.reaches[reach].shape
	size := m.shapes[shape].Size
	m.visited.claim(shape, uintptr(p), uintptr(size), count, func(first, end int64) {
		m.scans = push(m.scans, scan{p, first * size, end * size, reach})
	})
}

// eachSlot calls f for the slots that start in the bytes [lo, hi), in an array
// of a shape that starts at the offset origin <= lo. Arrays are expanded.
func (m *Image) eachSlot(shape int, origin, lo, hi int64, f func(offset int64, slot *Slot)) {
	size, slots := m.shapes[shape].Size, m.shapes[shape].Slots
	if len(slots) == 0 || lo >= hi {
		return
	}
	if lo-origin >= size {
		origin += (lo - origin) / size * size
	}
	for ; origin < hi; origin += size {
		for i := range slots {
			slot := &slots[i]
			offset := origin + slot.Offset
			if slot.Kind == Array {
				end := offset + slot.Count*m.shapes[slot.Shape].Size
				m.eachSlot(slot.Shape, offset, max(lo, offset), min(hi, end), f)
			} else if lo <= offset && offset < hi {
				f(offset, slot)
			}
		}
	}
}
