package runtime

import (
	"sync/atomic"
	"unsafe"
)

// The heap is one range, of which threads take chunks with an atomic addition.
// A thread allocates from its chunk by itself. When an iteration ends without
// having stored a pointer to the heap anywhere but in the heap or its own
// frame, all that it allocated is dead, and the next one reuses the space.

// A heap is a plan.HeapHeader.
type heap struct {
	size, used uint64
	printed    uint64
}

const (
	sizeOfThread = unsafe.Sizeof(thread{})
	leastChunk   = 256
	alignment    = 8
	addressBits  = 1<<50 - 1 // a func value has its number above marshal.FuncShift
)

type allocator struct {
	heap      *heap
	heapSize  uintptr
	next, end uintptr // the free part of the chunk
	mark      uintptr // where the iteration's part of the chunk starts
	earlier   uintptr // what the iteration allocated in earlier chunks
	escaped   bool
}

func (a *allocator) start(h *heap) {
	*a = allocator{heap: h}
	if h != nil {
		a.heapSize = uintptr(h.size)
	}
}

func (a *allocator) base() uintptr { return uintptr(unsafe.Pointer(a.heap)) }

// Allocate returns the address of size bytes, or 0 if the heap has run out.
func Allocate(size uintptr) uintptr {
	a := &self().allocator
	size = (max(size, 1) + alignment - 1) &^ (alignment - 1)
	if size > a.end-a.next && !a.refill(size) {
		return 0
	}
	a.next += size
	return a.next - size
}

// refill takes a chunk as large as all that the iteration has allocated, so
// that a thread soon has one that a whole iteration fits in.
func (a *allocator) refill(size uintptr) bool {
	a.earlier += a.next - a.mark
	chunk := max(leastChunk, size+a.earlier)
	end := a.take(chunk)
	if end == 0 {
		return false
	}
	a.next, a.end, a.mark = end-chunk, end, end-chunk
	return true
}

// AllocateUnused is Allocate for whole words that no earlier iteration has had.
func AllocateUnused(size uintptr) uintptr {
	a := &self().allocator
	if end := a.take(size); end != 0 {
		return end - size
	}
	return 0
}

// take returns the end of a new piece of the heap, or 0.
func (a *allocator) take(size uintptr) uintptr {
	used := uintptr(atomic.AddUint64(&a.heap.used, uint64(min(size, a.heapSize))))
	if used >= a.heapSize { // a pointer just past the last object must still be in the heap
		return 0
	}
	return a.base() + used
}

// Stored notes that the pointer p has been stored at an address, which is 0 if other iterations may reach it in the heap.
func Stored(address, p uintptr) {
	t := self()
	inHeap := func(p uintptr) bool { return p-t.base() < t.heapSize }
	frame := uintptr(unsafe.Pointer(t))
	if inHeap(p&addressBits) && !inHeap(address) && address-frame >= t.frameEnd-frame {
		t.escaped = true
	}
}

// Keep has all that the iteration allocates outlive it.
func Keep() { self().escaped = true }

// Begin starts an iteration. Keep says that what it allocates must stay in any case.
func Begin(iteration int, keep bool) {
	t := self()
	t.iteration = iteration
	t.mark, t.earlier, t.escaped = t.next, 0, keep
}

// End ends an iteration that has not failed.
func End() {
	if a := &self().allocator; !a.escaped {
		a.next = a.mark
	}
}
