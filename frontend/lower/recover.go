package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// Only a function that a panic calls directly, wrappers aside, can recover it.
// So the thunk of a deferred call offers the panic in the thread's state, and
// the first function to start takes the offer away.

// enter starts a function that has Go source.
func (f *function) enter() {
	f.mayRecover = f.out.Bool(false)
	switch {
	case isWrapper(f.source) || f.out.Runtime:
	case recovers(f.source):
		f.mayRecover = f.callRuntime("takeOffer")[0]
		put(&f.panics.takesOffer, f.out, true)
	default:
		put(&f.panics.takesOffer, f.out, false)
	}
}

func (f *function) recover(*ssa.Call) value {
	f.panics.recovers = true
	return f.callRuntime("recoverPanic", f.mayRecover)
}

// offerPanic comes before a deferred call of anything but a builtin.
func (f *function) offerPanic(call *ssa.CallCommon, panicking *ir.Value) {
	if callee := call.StaticCallee(); callee == nil || isWrapper(callee) {
		f.panics.openOffers = append(f.panics.openOffers, f.out)
	} else if !recovers(callee) {
		return
	}
	f.callRuntime("offerPanic", panicking)
}

// closeOffers makes each function that an offer can reach take it, lest it be
// left for one that this function calls. It reports whether it changed any.
func (l *Lowerer) closeOffers() (changed bool) {
	seen := map[*ir.Func]bool{}
	var visit func(*ir.Func)
	visit = func(fn *ir.Func) {
		if seen[fn] {
			return
		}
		seen[fn] = true
		switch takes, isFrame := l.panics.takesOffer[fn]; {
		case !isFrame:
			for _, callee := range calleesOf(fn) {
				visit(callee)
			}
		case !takes:
			take := fn.NewValue(ir.Call, ir.Tuple)
			take.Aux, take.Pos = l.Func(l.cfg.Library["runtime"].Func("takeOffer")), fn.Entry().End().Pos
			fn.Entry().Insert(0, take)
			l.panics.takesOffer[fn], changed = true, true
		}
	}
	for _, thunk := range l.panics.openOffers {
		visit(thunk)
	}
	return changed
}

func calleesOf(fn *ir.Func) (callees []*ir.Func) {
	if fn.Dispatch != nil {
		for _, c := range fn.Dispatch.Cases {
			callees = append(callees, c.Func)
		}
	}
	for v := range fn.Values() {
		if v.Op == ir.Call {
			callees = append(callees, v.Callee())
		}
	}
	return callees
}

// recovers reports whether fn calls recover, or defers it.
func recovers(fn *ssa.Function) bool {
	build(fn)
	for call := range instructions[ssa.CallInstruction](fn) {
		if isBuiltin(call.Common(), "recover") {
			return true
		}
	}
	return slices.ContainsFunc(fn.AnonFuncs, func(inner *ssa.Function) bool { return isLoopBody(inner) && recovers(inner) })
}

func isWrapper(fn *ssa.Function) bool { return fn.Synthetic != "" && fn.Syntax() == nil }

func isBuiltin(call *ssa.CallCommon, name string) bool {
	builtin, ok := call.Value.(*ssa.Builtin)
	return ok && builtin.Name() == name
}
