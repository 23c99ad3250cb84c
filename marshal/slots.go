package marshal

// A numberedSlot is a Slot that tables can name in four bytes.
type numberedSlot struct {
	Slot
	number uint32 // its index in slotTable.all, which is never 0
}

// A slotTable numbers the slots of all Shapes.
type slotTable struct {
	all     []numberedSlot
	byShape [][]numberedSlot

	onlyPointers []bool // for each shape: its slots are plain pointers, to values that are neither empty nor too large
	someMarked   bool   // not all are followed pointers
}

func (t *slotTable) init(shapes []Shape) {
	count := 1
	for i := range shapes {
		count += len(shapes[i].Slots)
	}
	t.all, t.byShape = resize(t.all, count)[:1], resize(t.byShape, len(shapes))
	t.onlyPointers, t.someMarked = resize(t.onlyPointers, len(shapes)), false
	for i := range shapes {
		first := len(t.all)
		t.onlyPointers[i] = true
		for _, slot := range shapes[i].Slots {
			t.onlyPointers[i] = t.onlyPointers[i] && slot.Kind == Pointer && 0 < shapes[slot.Shape].Size && shapes[slot.Shape].Size <= maxSize
			t.all = append(t.all, numberedSlot{slot, uint32(len(t.all))})
			t.someMarked = t.someMarked || slot.Kind != Array && !slot.isFollowedPointer()
		}
		t.byShape[i] = t.all[first:]
	}
}

// isFollowedPointer reports whether a slot's first word is sent as the address of the copy of what it points to.
func (s *Slot) isFollowedPointer() bool {
	return s.Use != 0 && (s.Kind == Pointer || s.Kind == Slice || s.Kind == String)
}

// size is the bytes that a slot other than an Array covers.
func (s *Slot) size() int64 {
	switch s.Kind {
	case Slice:
		return 3 * wordSize
	case String, Interface:
		return 2 * wordSize
	default:
		return wordSize
	}
}

// pointerBytes is how many of those differ between the address spaces.
func (s *Slot) pointerBytes() int64 {
	if s.Kind == Interface {
		return 2 * wordSize
	}
	return wordSize
}

var byteShape = Shape{Size: 1}

// target returns the shape of the elements that a slot points to.
func (m *Image) target(slot *Slot) *Shape {
	if slot.Kind == String {
		return &byteShape
	}
	return &m.schema.Shapes[slot.Shape]
}

// eachSlot calls f for the slots that start in the bytes [lo, hi), in an array
// of a shape that starts at the offset origin <= lo. Arrays are expanded.
func (m *Image) eachSlot(shape int, origin, lo, hi int64, f func(offset int64, slot *numberedSlot)) {
	size, slots := m.schema.Shapes[shape].Size, m.slots.byShape[shape]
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
				end := offset + slot.Count*m.schema.Shapes[slot.Shape].Size
				m.eachSlot(slot.Shape, offset, max(lo, offset), min(hi, end), f)
			} else if lo <= offset && offset < hi {
				f(offset, slot)
			}
		}
	}
}

// hasSlot reports whether a slot starts in the bytes [lo, hi) of an array of a shape.
func (m *Image) hasSlot(shape int, lo, hi int64) (found bool) {
	m.eachSlot(shape, 0, lo, min(hi, lo+m.schema.Shapes[shape].Size), func(int64, *numberedSlot) { found = true })
	return found
}

// splitsInterface reports whether an offset in an array of a shape lies between the words of an interface.
func (m *Image) splitsInterface(shape int, offset int64) (splits bool) {
	m.eachSlot(shape, 0, max(0, offset-wordSize), offset, func(_ int64, slot *numberedSlot) { splits = slot.Kind == Interface })
	return splits
}
