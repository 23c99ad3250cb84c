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

// checkSpeculatedEffects finds the other ways in which the rest of an iteration could tell that speculated text has run.
// They are merely possible, so the loop is not refused. It too looks at the code as it was before any pass.
func checkSpeculatedEffects(u *unit) {
	if len(u.loop.Speculated) == 0 {
		return
	}
	accumulators := u.accumulatorsIn(u.loop.Iterate)
	for _, f := range u.unspeculatedFuncs() {
		text := slices.DeleteFunc(slices.Collect(f.Values()), func(v *ir.Value) bool { return !u.speculated(v) })
		run := followPointers(pointersInto(text), text, allReached)
		isEffect := func(w *ir.Value) bool { return !accumulators.has(w.Args[0]) || !slices.Contains(text, w) }
		if slices.ContainsFunc(run.writes(), isEffect) || slices.ContainsFunc(run.code, publishes) {
			u.keepOrder(text[0], "an operand that the plain loop may skip has an effect; evaluate it in a statement of its own")
		}
	}
}

// unspeculatedFuncs lists those that an iteration reaches other than through speculated text.
func (u *unit) unspeculatedFuncs() []*ir.Func {
	funcs := []*ir.Func{u.loop.Iterate}
	for i := 0; i < len(funcs); i++ {
		for call := range calls.Sites(funcs[i]) {
			if !u.speculated(call) {
				for _, f := range calls.Choices(call.Callee()) {
					intern(&funcs, f)
				}
			}
		}
	}
	return funcs
}

// publishes reports whether v adds to a filter, or writes atomically, as printing does.
func publishes(v *ir.Value) bool { return isAppend(v) || v.Op.Is(ir.Atomic) && writesMemory(v) }

// checkSpeculatedPanics looks for those that the iteration may recover. The host hears only of the others, and so can make up for no more.
func checkSpeculatedPanics(u *unit) {
	if !u.loop.Recovers {
		return
	}
	mayPanic := calls.Having(u.funcs(), panicsItself)
	speculates := calls.Having(u.funcs(), func(v *ir.Value) bool {
		return u.speculated(v) && (panicsItself(v) || v.Op == ir.Call && mayPanic[v.Callee()])
	})
	for try := range u.values(ir.Try) {
		if speculates[try.Callee()] && !u.speculated(try) {
			u.keepOrder(try, "this may recover a panic in an operand that the plain loop skips; evaluate the operand in a statement of its own")
		}
	}
}
