// Package runtime is to kernels what Go's runtime is to the host: the heap,
// maps, strings and panics. It runs only on devices, and a kernel holds only
// the parts of it that it reaches. A panic in it is reported at its caller's line.
//
// This package is part of the compiler and is not offered for import.
package runtime

// A thread is the state at the start of a thread's frame. Nothing clears it.
type thread struct {
	inputs    uintptr // the launch's spilled parameters; the compiler relies on this being first
	frameEnd  uintptr
	iteration int
	allocator
	deferState
}

func self() *thread

// Start readies a thread. The heap is nil if the kernel does not allocate.
func Start(inputs, frameEnd uintptr, h *heap) {
	t := self()
	t.inputs, t.frameEnd = inputs, frameEnd
	t.start(h)
	t.deferState = deferState{}
}

// ThreadSize makes the size of a thread known to the compiler.
func ThreadSize() uintptr { return sizeOfThread }
