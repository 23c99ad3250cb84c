// Unsafe pointers that could lead to memory which the device does not have.
package unsafety

import (
	"sync/atomic"
	"unsafe"
)

type header struct{ data, length uintptr }

//gokernel:parallel
func Reach(out []int, raw unsafe.Pointer, first *int, address uintptr, text string, v *atomic.Value) {
	for i := range out {
		out[i] += *(*int)(raw)                                 // refuse: not sent to the device
		out[i] += unsafe.Slice(first, len(out))[i]             // refuse: beyond what a pointer points to
		out[i] += (*[2]int)(unsafe.Pointer(first))[1]          // refuse: beyond what a pointer points to
		out[i] += int(uintptr(unsafe.Pointer(address)))        // refuse: from an integer
		out[i] += int((*header)(unsafe.Pointer(&text)).length) // refuse: different places
		out[i] += v.Load().(int)                               // refuse: atomic.Pointer
	}
}

//gokernel:parallel
func Relay(out []int, first *int) {
	next := func(p unsafe.Pointer) int { return *(*int)(unsafe.Add(p, 8)) }
	for i := range out {
		out[i] = next(unsafe.Pointer(first)) // refuse: not sent to the device
	}
}
