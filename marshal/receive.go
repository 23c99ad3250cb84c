package marshal

import (
	"bytes"
	"unsafe"
)

// receiveChunk bounds the memory through which a large block is read back.
const receiveChunk = 64 << 20

// Receive brings the kernel's writes to the host, except those to placed blocks.
// If a pointer cannot be translated, it fails before it has stored anything.
func (m *Image) Receive(from Memory) error {
	if err := m.receivePacked(from); err != nil {
		return err
	}
	if m.bounds[direct] == m.bounds[areas] {
		return nil
	}
	saved := m.saved
	for i := range m.blocks {
		b := &m.blocks[i]
		if !b.in(direct) || b.traits&written == 0 {
			continue
		}
		hull := m.writeHull(i)
		host, addr := b.bytes(hull), b.addr+uint64(hull.Lo)
		var err error
		if b.Needed() {
			err = m.receiveChanges(from, addr, host, saved)
			saved = saved[len(host):]
		} else {
			err = from.Read(host, addr)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// receiveChanges stores in host those bytes at addr that differ from sent.
func (m *Image) receiveChanges(from Memory, addr uint64, host, sent []byte) error {
	for len(host) > 0 {
		n := min(len(host), receiveChunk)
		m.got = resize(m.got, n)
		if err := from.Read(m.got, addr); err != nil {
			return err
		}
		storeChangesShared(host, sent, m.got)
		addr, host, sent = addr+uint64(n), host[n:], sent[n:]
	}
	return nil
}

func (m *Image) receivePacked(from Memory) error {
	start := m.bounds[compared]
	m.got = resize(m.got, int(m.bounds[direct]-start))
	if len(m.got) == 0 {
		return nil
	}
	if err := from.Read(m.got, m.base+uint64(start)); err != nil {
		return err
	}
	if bytes.Equal(m.got, m.sent[start:]) {
		return nil
	}
	stores, err := m.takePointers()
	if err != nil {
		return err
	}
	for _, s := range stores {
		s.do()
	}
	share(len(m.blocks), len(m.got), func(first, end int) {
		for i := first; i < end; i++ {
			b := &m.blocks[i]
			if !b.in(compared) && !b.in(replaced) {
				continue
			}
			hull := m.writeHull(i)
			at := m.offset(b) + hull.Lo
			got := m.got[at-start:][:hull.Hi-hull.Lo]
			if b.Needed() {
				storeChangesShared(b.bytes(hull), m.sent[at:], got)
			} else {
				copyShared(b.bytes(hull), got)
			}
		}
	})
	return nil
}

// takePointers translates the pointers that changed, and undoes those changes
// in got, which leaves only scalars to compare.
func (m *Image) takePointers() ([]pointerStore, error) {
	var stores []pointerStore
	for i := range m.blocks {
		b := &m.blocks[i]
		if b.traits&pointy == 0 || !b.in(compared) {
			continue
		}
		start := m.offset(b)
		sent, got := m.sent[start:][:b.Size], m.got[start-m.bounds[compared]:][:b.Size]
		for at := -start & (wordSize - 1); at+wordSize <= b.Size; at += wordSize {
			kind := m.words[(start+at)/wordSize]
			if kind == scalarWord || word(got[at:]) == word(sent[at:]) {
				continue
			}
			store, err := m.translate(unsafe.Add(b.Ptr, at), kind, got[at:])
			if err != nil {
				return nil, err
			}
			stores = push(stores, store)
			putWord(got[at:], word(sent[at:]))
		}
	}
	return stores, nil
}

// Decode stores at dst the value in src, whose pointers are those of the other address space.
func (m *Image) Decode(dst unsafe.Pointer, shape int, src []byte) error {
	value := Block{Ptr: dst, Size: m.shapes[shape].Size}
	src = src[:value.Size]
	var stores []pointerStore
	var err error
	m.eachSlot(shape, 0, 0, value.Size, func(offset int64, slot *Slot) {
		if err == nil {
			var store pointerStore
			store, err = m.translate(unsafe.Add(dst, offset), m.kindOf(slot), src[offset:])
			stores = append(stores, store)
		}
	})
	if err != nil {
		return err
	}
	var done int64
	for _, s := range stores {
		offset := int64(uintptr(s.word) - uintptr(dst))
		copy(value.bytes(Span{done, offset}), src[done:])
		s.do()
		done = offset + wordSize
	}
	copy(value.bytes(Span{done, value.Size}), src[done:])
	return nil
}
