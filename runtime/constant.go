package runtime

import (
	"sync"
	"unsafe"
)

// alignedCopies has a copy of each constant that the linker has not aligned, by the constant's place in its plan.
var alignedCopies sync.Map

// constantData is the first byte of a plan's constant. It may be a table of
// words, which GPUs cannot read unless it is aligned as Go's strings need not be.
func constantData(constant *string) unsafe.Pointer {
	data := unsafe.Pointer(unsafe.StringData(*constant))
	if uintptr(data)%wordBytes == 0 {
		return data
	}
	aligned, ok := alignedCopies.Load(constant)
	if !ok {
		words := unsafe.Pointer(unsafe.SliceData(make([]uint64, len(*constant)/wordBytes+1)))
		copy(unsafe.Slice((*byte)(words), len(*constant)), *constant)
		aligned, _ = alignedCopies.LoadOrStore(constant, words)
	}
	return aligned.(unsafe.Pointer)
}
