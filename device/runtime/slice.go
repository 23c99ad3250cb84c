package runtime

import "unsafe"

// maxAllocation is the most bytes that Go on amd64 lets a program ask for.
const maxAllocation = 1 << 48

// alloc returns size uninitialised bytes of heap.
func alloc(size uintptr) unsafe.Pointer

// A slice has the parts of make and append that depend on the type of the
// elements. They copy and clear by that type, so that pointers stay pointers.
type slice[T any] []T

func (s slice[T]) elemSize() uintptr { return unsafe.Sizeof(s[0]) }

// holds reports whether a slice can have n elements.
func (s slice[T]) holds(n int) bool {
	if s.elemSize() == 0 {
		return n >= 0
	}
	return uintptr(n) <= maxAllocation/s.elemSize()
}

// fresh returns n uninitialised elements.
func (s slice[T]) fresh(n int) []T {
	return unsafe.Slice((*T)(alloc(uintptr(n)*s.elemSize())), n)
}

// Check panics unless make accepts this length and capacity.
func (s slice[T]) Check(length, capacity int) {
	if !s.holds(capacity) || uint(length) > uint(capacity) {
		text := "runtime error: makeslice: cap out of range"
		if !s.holds(length) {
			text = "runtime error: makeslice: len out of range"
		}
		panic(plainError(text))
	}
}

// Make returns the first element of make([]T, length, capacity).
func (s slice[T]) Make(length, capacity int) *T {
	s.Check(length, capacity)
	made := s.fresh(capacity)
	clear(made)
	return unsafe.SliceData(made)
}

// Grown returns a copy of s with room for length elements, of which the caller
// sets those after len(s). The capacity at least doubles whatever the size,
// because nothing frees the old elements until the iteration ends.
func (s slice[T]) Grown(length int) (first *T, capacity int) {
	size := s.elemSize()
	if size == 0 {
		if length < 0 {
			panic(plainError("runtime error: growslice: len out of range"))
		}
		return (*T)(alloc(0)), length
	}
	bytes := uintptr(max(length, 2*cap(s))) * size
	capacity = int((bytes + alignment - 1) &^ (alignment - 1) / size)
	grown := s.fresh(capacity)
	copy(grown, s)
	clear(grown[length:])
	return unsafe.SliceData(grown), capacity
}

// CheckSlice panics unless unsafe.Slice accepts its operands.
func (s slice[T]) CheckSlice(first *T, n int) {
	if first == nil && n > 0 {
		panic(plainError("runtime error: unsafe.Slice: ptr is nil and len is not zero"))
	}
	if !s.holds(n) {
		panic(plainError("runtime error: unsafe.Slice: len out of range"))
	}
}

// CheckString panics unless unsafe.String accepts its operands.
func (s slice[T]) CheckString(first *T, n int) {
	if first == nil && n > 0 {
		panic(plainError("runtime error: unsafe.String: ptr is nil and len is not zero"))
	}
	if !s.holds(n) {
		panic(plainError("runtime error: unsafe.String: len out of range"))
	}
}
