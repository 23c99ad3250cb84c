// Package marshal copies graphs of Go values into another address space, such
// as a device's, and brings changes back in place. It knows no device.
//
// Values keep Go's layout, so the work is done on address ranges rather than on
// objects. [Walk] collects the ranges that the roots reach and merges those that
// overlap into blocks. Each block is copied once and its pointers are patched.
// Cycles, sharing, interior pointers and overlapping slices need no more than that.
//
//	image := marshal.Walk(shapes, roots)
//	defer image.Release()
//	base := allocate(image.Layout())
//	image.Send(memory, base)
//	run(image.Addr(0), image.Addr(1))
//	image.Receive(memory)
//
// Other goroutines may use any element or field that the kernel does not. So
// the race detector does not see this package's reads, and Receive stores only
// the bytes that differ from those which were sent.
//
// This package serves generated code and is not offered for import.
package marshal
