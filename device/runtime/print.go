package runtime

import (
	"sync/atomic"
	"unsafe"
)

// A printed is a plan.Printed, and is followed by its text.
type printed struct {
	earlier                 uint64
	iteration, length, file int
}

// Print adds text to the heap's list, which the host sorts and writes out.
func Print(file int, text string) {
	const size = unsafe.Sizeof(printed{})
	t, record := self(), alloc(size+uintptr(len(text)))
	copy(unsafe.Slice((*byte)(unsafe.Add(record, size)), len(text)), text)
	earlier := atomic.SwapUint64(&t.heap.printed, uint64(uintptr(record)))
	*(*printed)(record) = printed{earlier, t.iteration, len(text), file}
	t.escaped = true
}

// A message stands for a result of package fmt as the value of a panic. The host formats it.
type message struct {
	function string // Sprint, Sprintln, Sprintf or Errorf
	format   string
	operands []any
}

// Message makes one.
func Message(function, format string, operands []any) any { return message{function, format, operands} }

// guardMessage starts a deferred call, which could change what the host is yet to format.
func guardMessage(panicking bool) {
	p := &self().current
	if !panicking || failure(p.status&statusKind) != valuePanic {
		return
	}
	m, _ := (*p.thrown).(message)
	for _, x := range m.operands {
		if canChange(x) {
			unfit("a deferred call may change the operands of a panic whose text only the host can format; use a constant format, and no maps or nested pointers")
		}
	}
}

// canChange reports whether x may lead to a variable.
func canChange(x any) bool

// unfit gives the loop back to the host, for a constant reason.
func unfit(reason string)
