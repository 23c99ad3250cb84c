package interp

import (
	"encoding/binary"
	"sort"

	"github.com/gokernel/gokernel/ir"
)

const (
	nilPage   = 256 // global bytes that belong to no allocation
	alignment = 16
)

// A memory is one address space. It knows its allocations, to catch accesses that leave them.
type memory struct {
	bytes   []byte
	objects []object // in order of address
}

type object struct{ start, end int64 }

// newBlock is a Private or Group space: one uninitialised object at address 0.
func newBlock(size int64) memory {
	m := memory{bytes: make([]byte, size), objects: []object{{0, size}}}
	poison(m.bytes)
	return m
}

// poison makes a read of uninitialised bytes show.
func poison(bytes []byte) {
	for i := range bytes {
		bytes[i] = 0xa5
	}
}

// alloc leaves a gap after each object, so that one past its end is in no other.
func (m *memory) alloc(size int64) int64 {
	start := int64(len(m.bytes))
	m.bytes = append(m.bytes, make([]byte, (size/alignment+2)*alignment)...)
	m.objects = append(m.objects, object{start, start + size})
	return start
}

func (m *memory) view(addr, size int64) []byte {
	i := sort.Search(len(m.objects), func(i int) bool { return m.objects[i].start > addr }) - 1
	if i < 0 || size > m.objects[i].end-addr {
		panic(faultf("%d bytes at %#x lie in no allocation", size, addr))
	}
	return m.bytes[addr : addr+size : addr+size]
}

func (m *memory) aligned(addr, size int64) []byte {
	if addr%size != 0 {
		panic(faultf("%d bytes at %#x are not aligned", size, addr))
	}
	return m.view(addr, size)
}

func (m *memory) load(t ir.Type, addr int64) int64 {
	var word [8]byte
	copy(word[:], m.aligned(addr, t.Size()))
	return t.Wrap(int64(binary.LittleEndian.Uint64(word[:])))
}

func (m *memory) store(t ir.Type, addr, bits int64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], uint64(bits))
	copy(m.aligned(addr, t.Size()), word[:])
}
