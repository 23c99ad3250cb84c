package marshal

import (
	"iter"
	"unsafe"
)

// This file serves callers that leave pointer graphs in the other address space from one kernel to the next.

// A Link is a word of a placed block on which the walk depends: a pointer, a length, a capacity, or the number of a type or func.
type Link struct {
	Block  int
	Offset int64
	Value  uint64 // what the word must be in the other address space
	Sort   LinkSort
}

// A LinkSort says who needs a Link's Value.
type LinkSort uint8

// The sorts.
const (
	Exact    LinkSort = iota // any kernel that uses the word
	Numbered                 // this kernel: the word is of an interface, func or map, and never 0
	Loose                    // none: any value will do that is 0 if and only if this one is
)

// Links calls f for the links of the placed blocks. A word may have several, of which those that are not Loose agree.
func (m *Image) Links(f func(Link)) {
	if !m.pointy {
		return
	}
	m.eachScan(0, len(m.blocks), true, func(b *Block, shape int, origin, lo, hi int64) {
		block := m.indexOf(b)
		m.eachSlot(shape, origin, lo, hi, func(start int64, slot *numberedSlot) {
			for at := start; at < start+slot.size() && at+wordSize <= b.Size; at += wordSize {
				link, p := Link{Block: block, Offset: at}, unsafe.Add(b.Ptr, at)
				switch host := loadWord(p); {
				case host == 0 || at >= start+slot.pointerBytes():
					link.Value = host
				case slot.isFollowedPointer():
					link.Value, link.Sort = m.linkTo(loadPointer(p), Exact)
				case at == start && (slot.Kind == Interface || slot.Kind == FuncValue):
					continue // it has a substitute
				default:
					link.Value, link.Sort = Mark, Loose
				}
				f(link)
			}
		})
	})
	for _, s := range m.substitutes {
		if b := m.blockOf(s.word); b.Placed() {
			link := Link{m.indexOf(b), b.offsetOf(s.word), s.value, Numbered}
			if s.target != nil {
				link.Value, link.Sort = m.linkTo(s.target, Numbered)
			} else if s.loose {
				link.Sort = Loose
			}
			f(link)
		}
	}
}

//go:norace
//go:nocheckptr
func loadWord(p unsafe.Pointer) uint64 { return *(*uint64)(p) }

// linkTo translates a pointer. Another goroutine may have changed it since the walk, in an element that the kernel leaves alone.
func (m *Image) linkTo(p unsafe.Pointer, sort LinkSort) (uint64, LinkSort) {
	if b := m.blockOf(p); b != nil {
		return b.addrOf(p), sort
	}
	return Mark, Loose
}

// Holders yields, as roots, the ranges whose slots the walk has followed, apart from the tables of maps.
func (m *Image) Holders() iter.Seq[Root] {
	return func(yield func(Root) bool) {
		more := m.pointy
		for _, isPlaced := range [...]bool{false, true} {
			m.eachScan(0, len(m.blocks), isPlaced, func(b *Block, shape int, origin, lo, hi int64) {
				more = more && (b.MadeUp() || yield(Root{Ptr: unsafe.Add(b.Ptr, origin), Lo: lo - origin, Hi: hi - origin, Shape: shape, Use: Follow}))
			})
		}
	}
}

// Maps reports whether the roots reach a map, and whether the kernel may change one.
func (m *Image) Maps() (reached, written bool) { return m.maps.sent > 0, m.maps.written }

// OnlyPointers reports whether the walk has met no interface value, func, map or other word that crosses as a number.
func (m *Image) OnlyPointers() bool { return len(m.substitutes) == 0 }

// Settled reports whether all of the program's memory is placed, and nothing else can change.
func (m *Image) Settled() bool {
	for i := range m.blocks {
		if b := &m.blocks[i]; !b.Placed() && !b.MadeUp() {
			return false
		}
	}
	return !m.maps.written
}

// Rewind readies a Settled image for another run of its kernel, which has the
// blocks of beside too, and whose caller can see the known values. Both may be nil.
func (m *Image) Rewind(beside *Image, known []any) {
	m.beside, m.schema.Known = beside, known
	m.visited.reset()
	m.heap.reset()
	m.maps.forgetMade()
}

// LeadsOn reports whether a root is of elements that hold pointers.
func (s *Schema) LeadsOn(root *Root) bool {
	return root.Ptr != nil && root.Use != 0 && root.Lo < root.Hi && len(s.Shapes[root.Shape].Slots) > 0
}
