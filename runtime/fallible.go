package runtime

import (
	"reflect"

	"github.com/gokernel/gokernel/marshal"
)

// placeFallible runs a loop whose combiner can panic, and stores its result. The plain loop combines
// other operands than the tree does, so only it can tell which panic is real. It is left to run after any.
func (e *execution) placeFallible() (err error) {
	if !e.isRepeatable() {
		return inOrder("the combiner may panic in a loop whose writes cannot be made twice")
	}
	restoreFilters := e.saveFilters()
	var f *failure
	attempt := func() {
		if f, err = e.place(); f == nil && err == nil {
			err = e.store()
		}
	}
	if panics(attempt) || f != nil {
		restoreFilters()
		return inOrder("the combiner or an iteration panicked")
	}
	return err
}

// isRepeatable reports whether iterations that have run may be run again.
func (e *execution) isRepeatable() bool {
	return !e.plan.Prints && len(e.histograms) == 0 && !e.someSlot(marshal.Write) && e.footprint.Repeatable()
}

// isRepeatableOnCPU is the stricter test for iterations that have run there.
func (e *execution) isRepeatableOnCPU() bool { return e.isRepeatable() && !e.mayCallUnseen() }

// mustNotSpeculateOnCPU reports whether the CPU has to get it right at once: unlike a device's, its writes cannot be taken back.
// One core would not spare unseen code a second run if the combiner may panic.
func (e *execution) mustNotSpeculateOnCPU() bool {
	return e.speculates() && (!e.isRepeatable() || !e.plan.Fold.Speculates && e.mayCallUnseen())
}

// saveFilters returns a function that takes back what has been appended since.
func (e *execution) saveFilters() (restore func()) {
	saved := make([]any, len(e.filters))
	for i, filter := range e.filters {
		saved[i] = reflect.ValueOf(filter).Elem().Interface()
	}
	return func() {
		for i, filter := range e.filters {
			reflect.ValueOf(filter).Elem().Set(reflect.ValueOf(saved[i]))
		}
	}
}
