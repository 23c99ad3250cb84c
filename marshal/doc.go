// Package marshal copies graphs of Go values into another address space, such
// as a device's, and brings changes back in place. It knows no device.
//
// Values keep Go's layout, so the work is done on address ranges rather than on
// objects. [Walk] collects the ranges that the roots reach and merges those that
// overlap into blocks. Each block is copied once and its pointers are patched.
// Cycles, sharing, interior pointers and overlapping slices need no more than that.
//
//	image, err := marshal.Walk(schema, roots)
//	defer image.Release()
//	base := allocate(image.Layout())
//	image.Send(memory, base)
//	run(image.Addr(0), image.Addr(1))
//	image.Receive(memory, heap)
//	image.Commit(memory)
//
// What the kernel allocated comes back by the same method: a walk from the
// pointers that changed, and one new Go object for each union of ranges.
// [Image.Receive] does all that can fail, and [Image.Commit] all that can be seen.
//
// Types and funcs cross as numbers, and are matched with the program's by name.
// What the kernel has never heard of gets a foreign number and a handle, so
// that it can be copied. A map crosses as a table.
//
// A caller may keep blocks in the other address space itself, from one kernel to
// the next: see [Image.Place], and [Image.Links] for the pointers in them.
//
// Other goroutines may use any element or field that the kernel does not. So
// the race detector does not see this package's reads, and Commit stores only
// the bytes that differ from those which were sent.
//
// This package serves generated code and is not offered for import.
package marshal
