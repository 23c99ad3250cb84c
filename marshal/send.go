package marshal

import "encoding/binary"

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
	Share(len(m.blocks), len(m.sent), func(first, end int) {
		for i := first; i < end; i++ {
			if b := &m.blocks[i]; !b.Placed() && b.area() < replaced {
				copyShared(m.sent[m.offset(b):], b.bytes(Span{0, b.Size}))
			}
		}
	})
}

// sendDirect sends each large block straight from the host's memory. A part
// that the kernel may write goes through saved instead: Commit must compare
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
