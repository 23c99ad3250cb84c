package passes

import (
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
)

// checkRepeated finds out whether the text that the CPU path would run a second time, to find a scan's terms, writes the caller's memory.
func checkRepeated(u *unit) {
	if u.loop.Scan == nil {
		return
	}
	writers := calls.Having(u.funcs(), u.flow.writesShared)
	for v := range u.iterate.Values() {
		if (u.flow.writesShared(v) || (v.Op == ir.Call || v.Op == ir.Try) && writers[v.Callee()]) &&
			u.position(v).Within(u.loop.Scan.Repeated) {
			u.Plan.TermsWrite = true
		}
	}
}
