package marshal

import "unsafe"

// A Result is a value that a kernel has left outside the memory that was sent.
type Result struct {
	Dst   unsafe.Pointer // where it goes: Go memory of its type, which nothing else can see
	Shape int
	Bytes []byte // the value, in the other address space's form
	Addr  uint64 // where it lies in the heap, if Bytes is nil
}

// resultBytes returns a result in the other address space's form.
func (m *Image) resultBytes(r *Result) ([]byte, error) {
	h, size := &m.heap, m.schema.Shapes[r.Shape].Size
	if r.Bytes != nil || size == 0 {
		return r.Bytes[:size], nil
	}
	if !h.contains(r.Addr) || !h.contains(r.Addr+uint64(size)-1) {
		return nil, stray(r.Addr)
	}
	lo := int64(r.Addr - h.Addr)
	if err := h.fetch(lo, lo+size); err != nil {
		return nil, err
	}
	return h.data[lo : lo+size], nil
}

// eachResult calls f with each result's place, shape and bytes, up to the first error.
func (m *Image) eachResult(results []Result, f func(dst unsafe.Pointer, shape int, src []byte) error) error {
	for i := range results {
		src, err := m.resultBytes(&results[i])
		if err == nil {
			err = f(results[i].Dst, results[i].Shape, src)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reachFromResult notes the ranges of the heap that a result leads to.
func (m *Image) reachFromResult(_ unsafe.Pointer, shape int, src []byte) (err error) {
	m.eachSlot(shape, 0, 0, int64(len(src)), func(offset int64, slot *numberedSlot) {
		if err == nil {
			err = m.reachHeap(&slot.Slot, src[offset:])
		}
	})
	return err
}

// decode stores at dst the value in src, whose pointers are those of the other address space.
func (m *Image) decode(dst unsafe.Pointer, shape int, src []byte) error {
	value := Block{Ptr: dst, Size: m.schema.Shapes[shape].Size}
	src = src[:value.Size]
	var done int64
	var err error
	m.eachSlot(shape, 0, 0, value.Size, func(offset int64, slot *numberedSlot) {
		if err != nil {
			return
		}
		var store pointerStore
		if store, err = m.translate(unsafe.Add(dst, offset), &slot.Slot, src[offset:]); err == nil {
			copy(value.bytes(Span{done, offset}), src[done:])
			store.do()
			done = offset + slot.pointerBytes()
		}
	})
	if err == nil {
		copy(value.bytes(Span{done, value.Size}), src[done:])
	}
	return err
}
