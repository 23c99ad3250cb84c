package marshal

import (
	"math"
	"unsafe"
)

// An object is the Go object that stands for the words [lo, hi) of the heap.
type object struct {
	ptr    unsafe.Pointer
	lo, hi int64
}

// mergeObjects makes objects of the ranges that overlap, and numbers their starts.
// Allocations are aligned, so ranges that have a word in common are in one.
func (h *heapWalk) mergeObjects() error {
	var last *object
	for p, page := range h.starts.pages {
		if page == nil {
			continue
		}
		for i, words := range page {
			if words == 0 {
				continue
			}
			lo := int64(p)*pageWords + int64(i)
			if last == nil || lo >= last.hi {
				h.objects = push(h.objects, object{lo: lo})
				last = &h.objects[len(h.objects)-1]
			}
			last.hi = max(last.hi, lo+int64(words))
			page[i] = uint32(len(h.objects) - 1)
		}
	}
	if uint64(len(h.objects)) > math.MaxUint32 {
		return unfit("%d objects are too many to leave a device", len(h.objects))
	}
	return nil
}

// hostPointer translates an address at which a range was reached.
func (h *heapWalk) hostPointer(addr uint64) unsafe.Pointer {
	at := int64(addr - h.Addr)
	o := &h.objects[h.starts.get(at/wordSize)]
	return unsafe.Add(o.ptr, at-o.lo*wordSize)
}

// buildObjects makes Go objects of all that was reached in the heap. Nothing else can see them yet.
func (m *Image) buildObjects() error {
	h := &m.heap
	if err := m.walkHeap(); err != nil {
		return err
	}
	if err := h.mergeObjects(); err != nil {
		return err
	}
	var bitmap []byte
	for i := range h.objects {
		o := &h.objects[i]
		if err := h.fetch(o.lo*wordSize, o.hi*wordSize); err != nil {
			return err
		}
		bitmap = m.appendBitmap(bitmap[:0], o)
		o.ptr = m.allocator.allocate(bitmap, o.hi-o.lo)
	}
	for i := range h.objects {
		if err := m.fill(&h.objects[i]); err != nil {
			return err
		}
	}
	return nil
}

// nextSlot returns the first word in [lo, hi) at which a slot starts, or hi and nil.
func (m *Image) nextSlot(lo, hi int64) (int64, *Slot) {
	pages := m.heap.slots.pages
	for lo < hi && lo/pageWords < int64(len(pages)) {
		switch page := pages[lo/pageWords]; {
		case page == nil:
			lo += pageWords - lo%pageWords
		case page[lo%pageWords] == 0:
			lo++
		default:
			return lo, &m.slots.all[page[lo%pageWords]].Slot
		}
	}
	return hi, nil
}

// appendBitmap appends a byte for each of an object's words up to its last pointer: 1 for a pointer, else 0.
func (m *Image) appendBitmap(bitmap []byte, o *object) []byte {
	for at, slot := m.nextSlot(o.lo, o.hi); slot != nil; at, slot = m.nextSlot(at+1, o.hi) {
		if slot.Kind == Interface {
			at++ // the collector ignores the first word
		}
		for int64(len(bitmap)) < at-o.lo {
			bitmap = append(bitmap, 0)
		}
		bitmap = append(bitmap, 1)
	}
	return bitmap
}

// fill copies an object's scalars and translates its pointers.
func (m *Image) fill(o *object) error {
	value, src := Block{Ptr: o.ptr}, m.heap.data[o.lo*wordSize:o.hi*wordSize]
	for done := int64(0); ; {
		at, slot := m.nextSlot(o.lo+done/wordSize, o.hi)
		offset := (at - o.lo) * wordSize
		copyShared(value.bytes(Span{done, offset}), src[done:offset])
		if slot == nil {
			return nil
		}
		store, err := m.translate(unsafe.Add(o.ptr, offset), slot, src[offset:])
		if err != nil {
			return err
		}
		store.do()
		done = offset + slot.pointerBytes()
	}
}
