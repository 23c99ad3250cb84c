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

// A substitute is a number or a handle that is sent in place of a word.
type substitute struct {
	word   unsafe.Pointer
	value  uint64
	holder int32 // a reach that contains word
}

// header is the layout of a slice. Strings and pointers have a prefix of it.
type header struct {
	ptr      unsafe.Pointer
	len, cap int
}

// walk fills in the reaches and scans. It goes depth first, the order in which
// graphs are usually allocated, so that every later step moves through memory in order.
func (m *Image) walk(schema Schema, roots []Root) (err error) {
	m.schema, m.roots = schema, roots
	m.slots.init(schema.Shapes)
	m.visited.init(len(schema.Shapes))
	for i := range roots {
		m.starts = append(m.starts, m.start(&roots[i]))
	}
	var waiting []Span // a stack of runs of scans
	for known := int64(0); ; {
		if found := int64(len(m.scans)); found > known {
			waiting, known = append(waiting, Span{known, found}), found
		}
		if len(waiting) == 0 || err != nil {
			return err
		}
		top := &waiting[len(waiting)-1]
		s := m.scans[top.Lo]
		if top.Lo++; top.Lo == top.Hi {
			waiting = waiting[:len(waiting)-1]
		}
		m.eachSlot(int(m.reaches[s.reach].shape), 0, s.lo, s.hi, func(offset int64, slot *numberedSlot) {
			if err == nil {
				err = m.follow(unsafe.Add(s.origin, offset), &slot.Slot, s.reach)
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
	shape := &m.schema.Shapes[root.Shape]
	if wordLo, wordHi := m.widen(root.Shape, lo, hi); m.hasSlot(root.Shape, wordLo, wordHi) {
		lo, hi = wordLo, wordHi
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

// widen rounds a range of an array of a shape out to whole words and interfaces, since half of one cannot be translated.
func (m *Image) widen(shape int, lo, hi int64) (int64, int64) {
	lo, hi = lo&^(wordSize-1), (hi+wordSize-1)&^(wordSize-1)
	if m.splitsInterface(shape, lo) {
		lo -= wordSize
	}
	if m.splitsInterface(shape, hi) {
		hi += wordSize
	}
	return lo, hi
}

// follow adds what the slot at word leads to.
//
//go:norace
//go:nocheckptr
func (m *Image) follow(word unsafe.Pointer, slot *Slot, holder int32) (err error) {
	if slot.Use == 0 && slot.Kind != Interface && slot.Kind != FuncValue {
		return nil
	}
	ptr := *(*unsafe.Pointer)(word)
	if ptr == nil {
		return nil
	}
	s := substitute{word: word, holder: holder}
	switch slot.Kind {
	case Interface:
		if s.value, err = m.typeNumber(slot, ptr); err == nil && slot.Use != 0 {
			data := m.dataSlot(slot, s.value)
			err = m.follow(unsafe.Add(word, wordSize), &data, holder)
		}
	case FuncValue:
		s.value, err = m.funcWord(ptr)
	case Opaque:
		s.value = m.foreign.handle(ptr)
	case Map:
		if ptr, err = m.maps.table(m, slot, ptr); err != nil {
			return err
		}
		fallthrough
	default:
		m.reach(ptr, word, slot, holder)
		return nil
	}
	m.substitutes = push(m.substitutes, s)
	return err
}

// reach adds the range at ptr, which the slot at word leads to.
//
//go:norace
//go:nocheckptr
func (m *Image) reach(ptr, word unsafe.Pointer, slot *Slot, holder int32) {
	h := (*header)(word)
	r := reach{ptr: ptr, word: word, holder: holder, shape: int32(slot.Shape)}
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

func (m *Image) add(r reach) int32 {
	m.reaches = push(m.reaches, r)
	return int32(len(m.reaches) - 1)
}

// queue adds scans for those of a reach's count elements at p that have none yet.
func (m *Image) queue(reach int32, p unsafe.Pointer, count int64) {
	shape := m.reaches[reach].shape
	size := m.schema.Shapes[shape].Size
	m.visited.claim(shape, uintptr(p), uintptr(size), count, func(first, end int64) {
		m.scans = push(m.scans, scan{p, first * size, end * size, reach})
	})
}
