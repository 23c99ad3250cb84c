package lower

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

func (f *function) call(v *ssa.Call) value {
	if v.Call.IsInvoke() {
		return f.refuseValue(v, usesInterface)
	}
	if builtin, ok := v.Call.Value.(*ssa.Builtin); ok {
		return f.builtin(v, builtin.Name())
	}
	callee, bindings := resolve(v.Call.Value)
	switch {
	case callee == nil:
		return f.refuseValue(v, funcValue)
	case isObserver(callee):
		for _, arg := range v.Call.Args {
			f.observe(unboxed(arg))
		}
		return nil
	}
	if expand := hookFor(callee); expand != nil {
		return expand(f, v)
	}
	if expand := intrinsicFor(callee); expand != nil {
		return f.deliver(v, expand(f, f.operands(v.Call.Args)), nil)
	}
	callee = f.substitute(callee)
	if why := f.whyNotCallable(callee); why != "" {
		return f.refuseValue(v, why)
	}

	var places value
	for r := range callee.Signature.Results().Variables() {
		if f.isLarge(r.Type()) {
			places = append(places, f.temporary(r.Type()).ptr)
		}
	}
	args := slices.Concat(f.operands(v.Call.Args), f.operands(bindings), places)
	return f.deliver(v, f.Call(f.translate(funcKey{source: callee}), args...), places)
}

func (f *function) operands(args []ssa.Value) (leaves value) {
	for _, arg := range args {
		leaves = append(leaves, f.value(arg)...)
	}
	return leaves
}

// deliver shares out, among the results of v, the leaves that came back and the places of large values.
func (f *function) deliver(v *ssa.Call, leaves, places value) value {
	var results []value
	for r := range v.Call.Signature().Results().Variables() {
		from := &leaves
		if f.isLarge(r.Type()) {
			from = &places
		}
		n := len(f.carriers(r.Type()))
		results, *from = append(results, (*from)[:n]), (*from)[n:]
	}
	if len(results) == 1 {
		return results[0]
	}
	f.tuples[v] = results
	return nil
}

// isObserver reports whether fn is one of those by which a probe says that it reads a value.
func isObserver(fn *ssa.Function) bool {
	return fn != nil && strings.HasPrefix(fn.Name(), "gokernelObserve")
}

func (f *function) observe(v ssa.Value) {
	x := f.value(v)
	if !f.isLarge(v.Type()) {
		f.Emit(ir.Observe, ir.Void, slices.Clone(x)...)
		return
	}
	f.eachPiece(v.Type(), []address{{ptr: x[0]}}, func(p piece) { f.Emit(ir.Observe, ir.Void, f.load(p.at[0], p.typ)...) })
}
