package marshal

import (
	"encoding/binary"
	"unsafe"
)

// Send copies the blocks that Layout arranged to its allocation, which starts
// at base. That must be a multiple of 16, and not 0 unless Layout's size was.
func (m *Image) Send(to Memory, base uint64) error {
	if m.bounds[areas] == 0 {
		return nil
	}
	m.settle(base)
	m.sent = resize(m.sent, int(m.bounds[replaced]))
	if len(m.sent) > 0 {
		m.pack()
		m.patch()
		m.maps.hashKeys(m)
		if err := to.Write(m.base, m.sent); err != nil {
			return err
		}
	}
	return m.sendDirect(to)
}

// pack copies the small blocks, and those with pointers, into sent.
func (m *Image) pack() {
	share(len(m.blocks), len(m.sent), func(first, end int) {
		for i := first; i < end; i++ {
			if b := &m.blocks[i]; !b.Placed() && b.area() < replaced {
				copyShared(m.sent[m.offset(b):], b.bytes(Span{0, b.Size}))
			}
		}
	})
}

// patch replaces the host's pointers in sent. It marks them all and then
// translates those that were followed, so that a word which one route follows
// and another does not is translated.
func (m *Image) patch() {
	if len(m.scans) == 0 {
		return
	}
	m.words = resize(m.words, len(m.sent)/wordSize)
	clear(m.words)
	for _, s := range m.scans {
		r := &m.reaches[s.reach]
		origin := m.sentOffset(r, s.origin)
		m.eachSlot(int(r.shape), 0, s.lo, s.hi, func(offset int64, slot *numberedSlot) {
			at := origin + offset
			if number := &m.words[at/wordSize]; *number == 0 || slot.Use != 0 {
				*number = slot.number
			}
			for end := at + slot.pointerBytes(); at < end; at += wordSize {
				putWord(m.sent[at:], min(word(m.sent[at:]), Mark))
			}
		})
	}
	for _, s := range m.substitutes {
		putWord(m.sent[m.sentOffset(&m.reaches[s.holder], s.word):], s.value)
	}
	for i := range m.reaches {
		if r := &m.reaches[i]; r.word != nil {
			at := m.sentOffset(&m.reaches[r.holder], r.word)
			putWord(m.sent[at:], m.blocks[r.block].addrOf(r.ptr))
		}
	}
}

// sentOffset returns the index in sent of p, which is relative to r's block.
func (m *Image) sentOffset(r *reach, p unsafe.Pointer) int64 {
	return int64(m.blocks[r.block].addrOf(p) - m.base)
}

// sendDirect sends each large block straight from the host's memory. A part
// that the kernel may write goes through saved instead: Receive must compare
// with the very bytes that were sent, whatever other goroutines do meanwhile.
func (m *Image) sendDirect(to Memory) error {
	if m.bounds[direct] == m.bounds[areas] {
		return nil
	}
	var size int64
	for i := range m.blocks {
		if b := &m.blocks[i]; b.in(direct) && b.Needed() {
			hull := m.writeHull(i)
			size += hull.Hi - hull.Lo
		}
	}
	m.saved = resize(m.saved, int(size))
	saved := m.saved
	for i := range m.blocks {
		b := &m.blocks[i]
		if !b.in(direct) || !b.Needed() {
			continue
		}
		hull := m.writeHull(i)
		writable := saved[:hull.Hi-hull.Lo]
		saved = saved[len(writable):]
		copyShared(writable, b.bytes(hull))
		addr := b.addr
		for _, part := range [...][]byte{b.bytes(Span{0, hull.Lo}), writable, b.bytes(Span{hull.Hi, b.Size})} {
			if len(part) == 0 {
				continue
			}
			if err := to.Write(addr, part); err != nil {
				return err
			}
			addr += uint64(len(part))
		}
	}
	return nil
}

func word(b []byte) uint64       { return binary.LittleEndian.Uint64(b) }
func putWord(b []byte, v uint64) { binary.LittleEndian.PutUint64(b, v) }
