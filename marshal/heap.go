package marshal

import (
	"math"
	"slices"
)

// A Heap is the part of the other address space in which a kernel has allocated. Addr is a multiple of 8.
type Heap struct{ Addr, Size uint64 }

// A heapWalk finds the objects that a kernel has left reachable. They have no
// headers, so an object is a union of overlapping ranges, as a Block is.
// Positions are counted from the heap's start. The cost is that of what is
// reached, however much else the kernel allocated.
type heapWalk struct {
	Heap
	from    Memory
	data    []byte // a copy, of the chunks that were fetched
	fetched []bool

	waiting []heapScan
	slots   wordTable // the number of the slot that starts at a word
	starts  wordTable // the most words in a range that starts at a word; later, the number of its object
	objects []object
}

// A heapScan is the bytes [lo, hi), which are whole elements of a shape.
type heapScan struct {
	lo, hi int64
	shape  int
}

// fetchChunk is the unit in which the heap is read.
const fetchChunk = 256 << 10

func (h *heapWalk) begin(from Memory, heap Heap) {
	h.Heap, h.from = heap, from
	h.Size = (h.Size + wordSize - 1) &^ (wordSize - 1)
}

func (h *heapWalk) reset() {
	clear(h.objects)
	h.slots.reset()
	h.starts.reset()
	h.Heap, h.from, h.fetched, h.waiting, h.objects = Heap{}, nil, h.fetched[:0], h.waiting[:0], h.objects[:0]
}

func (h Heap) contains(addr uint64) bool { return addr-h.Addr < h.Size }

// fetch makes sure that data has the bytes [lo, hi).
func (h *heapWalk) fetch(lo, hi int64) error {
	if len(h.fetched) == 0 {
		h.data = resize(h.data, int(h.Size))
		h.fetched = resize(h.fetched, int(h.Size/fetchChunk+1))
		clear(h.fetched)
	}
	for chunk := lo / fetchChunk; chunk*fetchChunk < hi; chunk++ {
		first := chunk
		for ; chunk*fetchChunk < hi && !h.fetched[chunk]; chunk++ {
			h.fetched[chunk] = true
		}
		if chunk == first {
			continue
		}
		if err := h.from.Read(h.data[first*fetchChunk:min(chunk*fetchChunk, int64(h.Size))], h.Addr+uint64(first*fetchChunk)); err != nil {
			return err
		}
	}
	return nil
}

// extent returns the number of elements that the slot at the start of got covers.
func extent(slot *Slot, got []byte) uint64 {
	switch slot.Kind {
	case Slice:
		return word(got[2*wordSize:])
	case String:
		return word(got[wordSize:])
	default:
		return 1
	}
}

// reachHeap notes the range of the heap, if any, that the slot at the start of got leads to.
func (m *Image) reachHeap(slot *Slot, got []byte) error {
	h, addr := &m.heap, word(got)
	if slot.Kind == Interface && addr != 0 {
		data := m.dataSlot(slot, addr)
		return m.reachHeap(&data, got[wordSize:])
	}
	if slot.Kind == Opaque || slot.Kind == FuncValue || !h.contains(addr) {
		return nil
	}
	shape, count, lo := m.target(slot), extent(slot, got), addr-h.Addr
	if shape.Size == 0 || count == 0 {
		return nil
	}
	pointy := len(shape.Slots) > 0
	hi := lo + count*uint64(shape.Size)
	if count > h.Size || hi > h.Size || pointy && lo%wordSize != 0 {
		return stray(addr)
	}
	words := (hi+wordSize-1)/wordSize - lo/wordSize
	if words > math.MaxUint32 {
		return unfit("an object of %d bytes is too large to leave a device", hi-lo)
	}
	longest := h.starts.at(int64(lo / wordSize))
	*longest = max(*longest, uint32(words))
	if pointy {
		m.visited.claim(int32(slot.Shape), uintptr(lo), uintptr(shape.Size), int64(count), func(first, end int64) {
			h.waiting = push(h.waiting, heapScan{int64(lo) + first*shape.Size, int64(lo) + end*shape.Size, slot.Shape})
		})
	}
	return nil
}

// walkHeap follows every slot, whatever its Use, from the ranges that were reached.
func (m *Image) walkHeap() (err error) {
	for h := &m.heap; len(h.waiting) > 0 && err == nil; {
		s, known := h.waiting[len(h.waiting)-1], len(h.waiting)-1
		h.waiting = h.waiting[:known]
		if err := h.fetch(s.lo, s.hi); err != nil {
			return err
		}
		m.eachSlot(s.shape, s.lo, s.lo, s.hi, func(offset int64, slot *numberedSlot) {
			*h.slots.at(offset / wordSize) = slot.number
			if err == nil {
				err = m.reachHeap(&slot.Slot, h.data[offset:])
			}
		})
		slices.Reverse(h.waiting[known:]) // first fields first, as they were probably allocated
	}
	return err
}

// A wordTable has a number for each word of the heap, and takes memory only near those that are not 0.
type wordTable struct{ pages, spare []*wordPage }

const pageWords = 4096

type wordPage [pageWords]uint32

func (t *wordTable) get(word int64) uint32 {
	if page := uint64(word) / pageWords; page < uint64(len(t.pages)) && t.pages[page] != nil {
		return t.pages[page][uint64(word)%pageWords]
	}
	return 0
}

func (t *wordTable) at(word int64) *uint32 {
	page := int(uint64(word) / pageWords)
	if page >= len(t.pages) || t.pages[page] == nil {
		t.addPage(page)
	}
	return &t.pages[page][uint64(word)%pageWords]
}

func (t *wordTable) addPage(page int) {
	t.pages = append(t.pages, make([]*wordPage, max(0, page+1-len(t.pages)))...)
	if last := len(t.spare) - 1; last >= 0 {
		t.pages[page], t.spare = t.spare[last], t.spare[:last]
		clear(t.pages[page][:])
	} else {
		t.pages[page] = new(wordPage)
	}
}

func (t *wordTable) reset() {
	for _, page := range t.pages {
		if page != nil {
			t.spare = append(t.spare, page)
		}
	}
	t.pages = t.pages[:0]
}
