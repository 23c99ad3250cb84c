package runtime

import (
	"fmt"
	goruntime "runtime"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A value that a kernel makes of a type of package device/runtime comes to the
// host as the type of the same name here, which must have the same layout.

func init() { marshal.Register(plainError(""), fault{}, message{}) }

// A plainError is a run-time error that is given by its text.
type plainError string

func (e plainError) Error() string { return string(e) }

func (plainError) RuntimeError() {}

// A fault is a failed check that a kernel has recovered.
type fault struct {
	kind   plan.Failure
	signed bool
	x, y   uint64
}

func (f fault) value() any { return panicValue(plan.NewStatus(0, f.kind, f.signed), "", f.x, f.y) }

func (f fault) Error() string { return fmt.Sprint(f.value()) }

func (fault) RuntimeError() {}

// hostValue is what the plain loop would have panicked with, where a kernel panicked with v.
func hostValue(v any) any {
	switch v := v.(type) {
	case nil:
		return new(goruntime.PanicNilError)
	case fault:
		return v.value()
	case message:
		return v.value()
	}
	return v
}
