package marshal

import "unsafe"

// A substitute is sent in place of a word that is not simply a pointer.
type substitute struct {
	word   unsafe.Pointer
	target unsafe.Pointer // what is pointed to in its stead, or else nil
	value  uint64         // a number or a handle
	loose  bool           // the kernel can tell only that it is not 0
}

// header is the layout of a slice. Strings and pointers have a prefix of it.
type header struct {
	ptr      unsafe.Pointer
	len, cap int
}

// batch is how many cache misses are taken together, so that they overlap.
const batch = 64

// walk fills in the reaches, which are also its queue. It goes breadth first, so
// that it knows many objects before it needs them. Later steps go by address.
func (m *Image) walk(schema Schema, roots []Root) (err error) {
	m.schema, m.roots = schema, roots
	if len(schema.Shapes) > maxShapes {
		return unfit("the values have more than %d types", maxShapes)
	}
	m.slots.init(schema.Shapes)
	for i := range roots {
		if roots[i].Hi > maxSize {
			return errTooLarge
		}
		m.starts = append(m.starts, m.start(&roots[i]))
	}
	var origin unsafe.Pointer
	follow := func(offset int64, slot *numberedSlot) {
		if err == nil {
			err = m.follow(unsafe.Add(origin, offset), &slot.Slot)
		}
	}
	for _, c := range m.cuts {
		origin = c.origin
		m.eachSlot(c.shape, 0, c.lo, c.hi, follow)
	}
	for next := 0; next < len(m.reaches) && err == nil; {
		ahead := m.reaches[next:min(next+batch, len(m.reaches))]
		next += len(ahead)
		m.prefetched += prefetch(ahead)
		for _, r := range ahead {
			switch shape := r.shape(); {
			case r.traits()&scanned == 0:
			case m.slots.onlyPointers[shape] && r.size() == schema.Shapes[shape].Size:
				m.followPointers(r.ptr, shape)
			default:
				origin = r.ptr
				m.eachSlot(shape, 0, 0, r.size(), follow)
			}
		}
	}
	return err
}

var errTooLarge = unfit("a slice or string is larger than any device's memory")

// prefetch brings reaches into the cache. Its result only keeps the loads from being optimised away.
//
//go:norace
func prefetch(reaches []reach) (sum byte) {
	for _, r := range reaches {
		if r.traits()&scanned != 0 {
			sum += *(*byte)(r.ptr)
		}
	}
	return sum
}

// start adds the reach of a root, and returns where that starts, or nil if it has none.
func (m *Image) start(root *Root) unsafe.Pointer {
	if root.Ptr == nil || root.Use == 0 {
		return nil
	}
	t, lo, hi := rooted|sliced, root.Lo, root.Hi
	if lo >= hi {
		return m.add(root.Ptr, 0, root.Shape, t)
	}
	if root.Use&Write != 0 || root.Dense {
		t |= written
	}
	if !root.Dense {
		t |= needed
	}
	if wordLo, wordHi := m.widen(root.Shape, lo, hi); m.hasSlot(root.Shape, wordLo, wordHi) {
		t, lo, hi = t|pointy|needed, wordLo, wordHi
		m.pointy = true
		m.queueRoot(root, lo, hi)
	}
	return m.add(unsafe.Add(root.Ptr, lo), hi-lo, root.Shape, t)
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

// queueRoot has the slots in the bytes [lo, hi) of a root followed. Elements that the range cuts do not count as visited.
func (m *Image) queueRoot(root *Root, lo, hi int64) {
	size := m.schema.Shapes[root.Shape].Size
	wholeLo := min(hi, (lo+size-1)/size*size)
	wholeHi := max(wholeLo, hi/size*size)
	if lo < wholeLo {
		m.cuts = append(m.cuts, cut{root.Ptr, lo, wholeLo, root.Shape})
	}
	if wholeLo < wholeHi {
		m.queue(unsafe.Add(root.Ptr, wholeLo), (wholeHi-wholeLo)/size, root.Shape, pointy)
	}
	if wholeHi < hi {
		m.cuts = append(m.cuts, cut{root.Ptr, wholeHi, hi, root.Shape})
	}
}

// follow adds what the slot at word leads to.
//
//go:norace
//go:nocheckptr
func (m *Image) follow(word unsafe.Pointer, slot *Slot) (err error) {
	if slot.Use == 0 && slot.Kind != Interface && slot.Kind != FuncValue {
		return nil
	}
	ptr := *(*unsafe.Pointer)(word)
	if ptr == nil {
		return nil
	}
	s := substitute{word: word}
	switch slot.Kind {
	case Interface:
		s.loose = slot.Use == 0 && len(m.schema.Types) == 0
		if s.value, err = m.typeNumber(slot, ptr); err == nil && slot.Use != 0 {
			err = m.followData(unsafe.Add(word, wordSize), m.dataSlot(slot, s.value))
		}
	case FuncValue:
		s.loose = slot.Use == 0 && len(m.schema.Funcs) == 0
		s.value, err = m.funcWord(ptr)
	case Opaque:
		s.value = m.foreign.handle(ptr)
	case Map:
		if s.target, err = m.maps.table(m, slot, ptr); err == nil {
			err = m.reach(s.target, word, slot)
		}
	default:
		return m.reach(ptr, word, slot)
	}
	m.substitutes = push(m.substitutes, s)
	return err
}

// followPointers is follow for all the slots of one element of a shape that has onlyPointers, as most nodes of large graphs do.
//
//go:norace
//go:nocheckptr
func (m *Image) followPointers(element unsafe.Pointer, shape int) {
	slots := m.schema.Shapes[shape].Slots
	for i := range slots {
		slot := &slots[i]
		ptr := *(*unsafe.Pointer)(unsafe.Add(element, slot.Offset))
		if ptr == nil || slot.Use == 0 {
			continue
		}
		target, t := &m.schema.Shapes[slot.Shape], slot.Use.traits()
		if len(target.Slots) > 0 {
			if t |= pointy; m.visited.claimOne(int32(slot.Shape), uintptr(ptr), uintptr(target.Size)) {
				t |= scanned
			}
		}
		m.add(ptr, target.Size, slot.Shape, t)
	}
}

// traits are those of a reach that is not empty.
func (u Use) traits() traits {
	if u&Write != 0 {
		return needed | written
	}
	return needed
}

// followData adds what the second word of an interface leads to.
//
//go:norace
func (m *Image) followData(word unsafe.Pointer, slot Slot) error {
	ptr := *(*unsafe.Pointer)(word)
	if slot.Kind != Pointer || ptr == nil {
		return m.follow(word, &slot)
	}
	m.substitutes = push(m.substitutes, substitute{word: word, target: ptr})
	return m.reach(ptr, word, &slot)
}

// reach adds the range at ptr, which the slot at word leads to.
//
//go:norace
//go:nocheckptr
func (m *Image) reach(ptr, word unsafe.Pointer, slot *Slot) error {
	var t traits
	count := int64(1)
	switch h := (*header)(word); {
	case slot.Kind == Slice && slot.Use&Spare != 0:
		count = int64(h.cap)
	case slot.Kind == Slice:
		count = int64(h.len)
		if h.cap > h.len {
			t |= sliced
		}
	case slot.Kind == String:
		count = int64(h.len)
	}
	shape := m.target(slot)
	size := count * shape.Size
	if size > maxSize {
		return errTooLarge
	}
	if size > 0 {
		t |= slot.Use.traits()
	}
	if size > 0 && len(shape.Slots) > 0 {
		m.queue(ptr, count, slot.Shape, t|pointy)
	} else {
		m.add(ptr, size, slot.Shape, t)
	}
	return nil
}

func (m *Image) add(ptr unsafe.Pointer, size int64, shape int, t traits) unsafe.Pointer {
	m.reaches = push(m.reaches, newReach(ptr, size, shape, t))
	return ptr
}

// queue adds the reach of count elements at p, and has the slots followed of those that are new.
func (m *Image) queue(p unsafe.Pointer, count int64, shape int, t traits) {
	size := m.schema.Shapes[shape].Size
	m.visited.claim(int32(shape), uintptr(p), uintptr(size), count, func(first, end int64) {
		if end-first == count {
			t |= scanned
		} else {
			m.add(unsafe.Add(p, first*size), (end-first)*size, shape, scanned)
		}
	})
	m.add(p, count*size, shape, t)
}
