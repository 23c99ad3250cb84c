package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
)

// checkWayOut finds the writes that only the first iteration to leave may make, and that the host does not take over.
func checkWayOut(u *unit) {
	if writes := u.runBy(u.loop.Stranded, u.flow.writesShared); len(writes) > 0 {
		u.keepOrder(writes[0], "this writes on the way out of the loop, by way of a closure or a local type, which the host cannot be handed; write in the loop's own text")
	}
}

// runBy lists the chosen values that come from some text, or from the functions that it calls.
func (u *unit) runBy(text []ir.Span, chosen func(*ir.Value) bool) (found values) {
	if len(text) == 0 {
		return nil
	}
	var callees []*ir.Func
	for _, f := range u.funcs() {
		for call := range calls.Sites(f) {
			if call.Pos.Within(text) {
				callees = append(callees, call.Callee())
			}
		}
	}
	callees = calls.Reached(callees...)
	for _, f := range u.funcs() {
		called := slices.Contains(callees, f)
		for v := range f.Values() {
			if chosen(v) && (called || v.Pos.Within(text)) {
				found = append(found, v)
			}
		}
	}
	return found
}
