package marshal

import (
	"sort"
	"unsafe"
)

// A reach is the range that one root, pointer, slice or string leads to, or a
// part of that. There may be tens of millions to sort, so it is packed in two words.
type reach struct {
	ptr  unsafe.Pointer
	info uint64 // size, shape and traits
}

// The layout of a reach's info.
const (
	shapeShift = 8
	sizeShift  = 24
	maxShapes  = 1 << (sizeShift - shapeShift)
	maxSize    = 1<<(64-sizeShift) - 1
)

func newReach(ptr unsafe.Pointer, size int64, shape int, t traits) reach {
	return reach{ptr, uint64(size)<<sizeShift | uint64(shape)<<shapeShift | uint64(t)}
}

func (r reach) addr() uintptr  { return uintptr(r.ptr) }
func (r reach) size() int64    { return int64(r.info >> sizeShift) }
func (r reach) shape() int     { return int(r.info >> shapeShift % maxShapes) }
func (r reach) traits() traits { return traits(r.info) }

// traits are facts about a reach, and about a block that has such a reach.
type traits uint8

const (
	written traits = 1 << iota // the kernel may write it
	needed                     // its bytes must be sent: it is neither empty nor dense
	sliced                     // a slice with capacity left may come to point at its end
	rooted                     // a root leads to it
	pointy                     // it holds pointers
	scanned                    // its slots are followed; each element is in one such reach for each of its shapes
	placed                     // a block that is in the other address space already
	madeUp                     // a block of a table that stands for a map
)

// A cut is a part of an element at the end of a root, whose slots are
// followed: the bytes [lo, hi) of an array that starts at origin.
type cut struct {
	origin unsafe.Pointer
	lo, hi int64
	shape  int
}

// eachScan calls f for all whose slots were followed in those of the blocks [first, end) that are
// placed, or else are not: the bytes [lo, hi) of an array that starts at the offset origin of a block.
func (m *Image) eachScan(first, end int, isPlaced bool, f func(b *Block, shape int, origin, lo, hi int64)) {
	if first == end {
		return
	}
	blocks := m.blocks[first:end]
	for _, c := range m.cuts {
		if b := search(blocks, unsafe.Add(c.origin, c.lo), 0, len(blocks)); b != nil && b.Placed() == isPlaced {
			origin := b.offsetOf(c.origin)
			f(b, c.shape, origin, origin+c.lo, origin+c.hi)
		}
	}
	start := sort.Search(len(m.reaches), func(i int) bool { return m.reaches[i].addr() >= uintptr(blocks[0].Ptr) })
	for _, r := range m.reaches[start:] {
		if !blocks[0].holds(r.ptr) {
			if blocks = blocks[1:]; len(blocks) == 0 {
				return
			}
		}
		if r.traits()&scanned != 0 && blocks[0].Placed() == isPlaced {
			origin := blocks[0].offsetOf(r.ptr)
			f(&blocks[0], r.shape(), origin, origin, origin+r.size())
		}
	}
}
