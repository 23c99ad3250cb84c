package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
	"github.com/gokernel/gokernel/passes/opt"
)

const speculatedWrite = "whether this write happens depends on earlier iterations, through an accumulator; make it in a statement of its own"

// speculated reports whether v comes from text that a partial result may evaluate although the plain loop does not.
func (u *unit) speculated(v *ir.Value) bool { return u.position(v).Within(u.loop.Speculated) }

// refuseSpeculatedAssignments refuses the speculated writes to variables that
// the rest of the iteration can see. Flattening erases those, so it looks at a fresh copy.
func refuseSpeculatedAssignments(u *unit) {
	if len(u.loop.Speculated) == 0 {
		return
	}
	f := u.loop.Iterate.Clone("iterate")
	opt.Inline(f, func(call *ir.Value) *ir.Func {
		if callee := call.Callee(); u.speculated(call) && len(callee.Blocks) > 0 {
			return calls.NewInliner().Copy(callee)
		}
		return nil
	})
	declaredOutside := func(o *ir.Value) bool { return o.Op == ir.Local && !u.speculated(o) }
	for v := range f.Values() {
		if v.Op == ir.Store && u.speculated(v) && slices.ContainsFunc(ir.Origins(v.Args[0]), declaredOutside) {
			u.refuseAt(u.position(v), speculatedWrite)
		}
	}
}
