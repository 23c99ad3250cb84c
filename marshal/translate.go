package marshal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"unsafe"
)

// ErrStrayPointer is wrapped by the error for a pointer that came back and points into nothing that was sent.
var ErrStrayPointer = errors.New("internal error: a kernel stored a pointer to memory that was not sent")

// A pointerStore is a translated pointer and the host's word that gets it.
type pointerStore struct{ word, value unsafe.Pointer }

// do stores the pointer as one, so that the garbage collector's write barrier sees it.
//
//go:norace
func (s pointerStore) do() { *(*unsafe.Pointer)(s.word) = s.value }

// translate turns the pointer at the start of got, which came back for the host's word, into a host pointer.
func (m *Image) translate(hostWord unsafe.Pointer, kind wordKind, got []byte) (pointerStore, error) {
	addr := word(got)
	if addr == 0 {
		return pointerStore{hostWord, nil}, nil
	}
	switch b, offset := m.locate(addr); {
	case b == nil || kind == opaqueWord:
	case offset < b.Size:
		return pointerStore{hostWord, unsafe.Add(b.Ptr, offset)}, nil
	case b.Size == 0 || !hasExtent(hostWord, kind, got):
		// The block's end may be the end of its object. A pointer to that would
		// keep a neighbour alive, or crash the garbage collector.
		return pointerStore{hostWord, b.Ptr}, nil
	case kind == sliceWord && b.traits&sliced != 0:
		// s[len(s):], whose capacity shows that the object goes on.
		return pointerStore{hostWord, unsafe.Add(b.Ptr, offset)}, nil
	}
	return pointerStore{}, fmt.Errorf("%w (%#x)", ErrStrayPointer, addr)
}

// hasExtent reports whether the pointer, slice or string at the start of got
// covers any memory. If got ends too soon, the host's header still has the answer.
//
//go:norace
//go:nocheckptr
func hasExtent(hostWord unsafe.Pointer, kind wordKind, got []byte) bool {
	switch {
	case kind == sliceWord && len(got) >= 3*wordSize:
		return word(got[2*wordSize:]) != 0
	case kind == sliceWord:
		return (*header)(hostWord).cap != 0
	case kind == stringWord && len(got) >= 2*wordSize:
		return word(got[wordSize:]) != 0
	case kind == stringWord:
		return (*header)(hostWord).len != 0
	default:
		return kind == pointerWord
	}
}

// locate finds the block that holds addr or, failing that, ends at it.
func (m *Image) locate(addr uint64) (b *Block, offset int64) {
	if len(m.byAddr) == 0 {
		m.orderByAddr()
	}
	after := sort.Search(len(m.byAddr), func(i int) bool { return m.blocks[m.byAddr[i]].addr > addr })
	if after == 0 {
		return nil, 0
	}
	if b = &m.blocks[m.byAddr[after-1]]; addr-b.addr > uint64(b.Size) {
		return nil, 0
	}
	return b, int64(addr - b.addr)
}

func (m *Image) orderByAddr() {
	// Layout kept the host's order within each area, which leaves the sort little or nothing to do.
	m.byAddr = slices.Grow(m.byAddr, len(m.blocks))
	for a := range areas {
		for i := range m.blocks {
			if m.blocks[i].area() == a {
				m.byAddr = append(m.byAddr, int32(i))
			}
		}
	}
	slices.SortFunc(m.byAddr, func(i, j int32) int { return cmp.Compare(m.blocks[i].addr, m.blocks[j].addr) })
}
