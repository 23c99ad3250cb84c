package lower

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// mirrorPrefix starts the name of the function by which a probe has one assignment store to two places.
// It takes pointers to them, and returns the first.
const mirrorPrefix = "gokernelMirror_"

// assignment translates a store. A probe marks those that have a further effect at that very point of their statement.
func (f *function) assignment(store *ssa.Store) {
	switch {
	case callsMarker(store.Val, appendPrefix):
		f.appendToFilter(store.Val.(*ssa.Call))
	case callsMarker(store.Addr, mirrorPrefix):
		for _, p := range store.Addr.(*ssa.Call).Call.Args {
			f.assign(f.dereference(p), store.Val)
		}
	case leavesClosure(store):
		f.refuse(ir.Reason(fmt.Sprintf(closureVariable, store.Addr.Name())))
	case !isOmitted(store.Addr):
		f.assign(f.dereference(store.Addr), store.Val)
	}
}

// callsMarker reports whether v is the result of the probe's function whose name starts with prefix.
func callsMarker(v ssa.Value, prefix string) bool {
	call, ok := v.(*ssa.Call)
	return ok && call.Call.StaticCallee() != nil && strings.HasPrefix(call.Call.StaticCallee().Name(), prefix)
}
