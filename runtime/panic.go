package runtime

import (
	"errors"
	"path"
	"reflect"
	goruntime "runtime"
	"strings"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A failure is how an iteration ended, if it did not end normally.
type failure struct {
	iteration int  // of a panic on the CPU, known only if the loop keeps Block.At current
	left      bool // by return, break or the like, and not by a panic
	value     any  // of its panic, or nil for runtime.Goexit; if it left, a pointer to its record
	file      string
	line      int
}

// raise fails on the caller's goroutine as the iteration did.
func (c *Call) raise(f *failure) {
	if f.value == nil {
		goruntime.Goexit()
	}
	c.outcome.raised.Store(f)
	panic(f.value)
}

var raiseName = goruntime.FuncForPC(reflect.ValueOf((*Call).raise).Pointer()).Name()

// makeName starts those of the functions which panic in place of the user's make.
var makeName = reflect.TypeFor[Call]().PkgPath() + ".Make"

// claimPanic fetches the kept results that the value of a panic may lead to, since printing it reads them.
func (c *Call) claimPanic(value any) error {
	const selfContained = marshal.Scalars | 1<<reflect.String
	if value == nil || marshal.KindsOf(reflect.TypeOf(value))&^selfContained == 0 {
		return nil
	}
	defer c.profile.lap(fetching)
	return errors.Join(c.scope.ForHost(plan.AllKinds, 0), c.emptyScope())
}

// panicError describes the panic whose deferred calls are running.
func (c *Call) panicError(value any) error {
	frame := panickingFrame()
	if frame.Function == raiseName {
		raised := c.outcome.raised.Load()
		frame.File, frame.Line = raised.file, raised.line
	}
	return &gokernel.PanicError{Value: value, Func: c.plan.Name, File: path.Base(frame.File), Line: frame.Line}
}

// isAboveStub reports whether the func literal that has called Enter runs on a goroutine with its stub, whose End
// recovers. Go names a literal after the function that declares it, as in p.FKernel.func1.2. If in doubt, it says no.
func isAboveStub() bool {
	const skipped = 3 // Callers, this function and Enter
	var callers [32]uintptr
	stub := ""
	for skip, n := skipped, len(callers); n == len(callers); skip += n {
		n = goruntime.Callers(skip, callers[:])
		for _, pc := range callers[:n] {
			switch name := goruntime.FuncForPC(pc - 1).Name(); {
			case stub == "":
				stub, _, _ = strings.Cut(name, ".func")
			case name == stub:
				return true
			}
		}
	}
	return false
}

// panickingFrame finds the innermost frame outside Go's runtime of the panic whose deferred calls are running.
func panickingFrame() goruntime.Frame {
	var callers [32]uintptr
	frames := goruntime.CallersFrames(callers[:goruntime.Callers(0, callers[:])])
	for panicking := false; ; {
		frame, more := frames.Next()
		inRuntime := strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/") ||
			strings.HasPrefix(frame.Function, makeName)
		if panicking && !inRuntime || !more {
			return frame
		}
		panicking = panicking || frame.Function == "runtime.gopanic"
	}
}
