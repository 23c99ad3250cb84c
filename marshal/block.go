package marshal

import "unsafe"

// A Block is a union of overlapping ranges, which stays in one piece. Ranges
// that merely touch stay apart: they may be different Go objects, and no
// pointer may be derived from one into the other.
type Block struct {
	Ptr  unsafe.Pointer
	Size int64

	addr       uint64 // in the other address space
	firstWrite int32  // index in Image.writes
	traits     traits
}

// A Span is the offsets [Lo, Hi).
type Span struct{ Lo, Hi int64 }

// Needed reports whether the kernel depends on what the block holds. It does
// not if the block is empty, or if only Dense roots lead to it.
func (b *Block) Needed() bool { return b.traits&needed != 0 }

// Placed reports whether Place accepted the block.
func (b *Block) Placed() bool { return b.traits&placed != 0 }

// addrOf translates a pointer into the block, or a root's Ptr that lies before it.
func (b *Block) addrOf(p unsafe.Pointer) uint64 {
	return b.addr + uint64(uintptr(p)) - uint64(uintptr(b.Ptr))
}

// bytes returns a part of the host's memory.
//
//go:nocheckptr
func (b *Block) bytes(s Span) []byte {
	if s.Lo == s.Hi {
		return nil // there may be no address for the end of an object
	}
	return unsafe.Slice((*byte)(unsafe.Add(b.Ptr, s.Lo)), s.Hi-s.Lo)
}

// Blocks returns the blocks, ordered by address.
func (m *Image) Blocks() []Block { return m.blocks }

// Writes returns the parts of a block that the kernel may write, in order.
func (m *Image) Writes(block int) []Span {
	end := len(m.writes)
	if block+1 < len(m.blocks) {
		end = int(m.blocks[block+1].firstWrite)
	}
	return m.writes[m.blocks[block].firstWrite:end]
}

// writeHull returns the least span that holds all of a block's Writes.
func (m *Image) writeHull(block int) Span {
	writes := m.Writes(block)
	if len(writes) == 0 {
		return Span{}
	}
	return Span{writes[0].Lo, writes[len(writes)-1].Hi}
}

// merge makes the blocks from the reaches.
func (m *Image) merge() {
	m.blocks = resize(m.blocks, len(m.reaches))[:0]
	var b *Block
	for _, k := range m.sortReaches() {
		r := &m.reaches[k.reach]
		// An empty block takes in what starts at its own address, so that equal pointers stay equal.
		if b == nil || k.addr-uintptr(b.Ptr) >= uintptr(max(b.Size, 1)) {
			m.blocks = append(m.blocks, Block{Ptr: r.ptr, firstWrite: int32(len(m.writes))})
			b = &m.blocks[len(m.blocks)-1]
		}
		r.block = int32(len(m.blocks) - 1)
		lo := int64(k.addr - uintptr(b.Ptr))
		hi := lo + r.size
		if r.traits&written != 0 {
			if last := len(m.writes) - 1; b.traits&written != 0 && lo <= m.writes[last].Hi {
				m.writes[last].Hi = max(m.writes[last].Hi, hi)
			} else {
				m.writes = push(m.writes, Span{lo, hi})
			}
		}
		b.Size = max(b.Size, hi)
		b.traits |= r.traits
	}
}
