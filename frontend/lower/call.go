package lower

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

func (f *function) call(v *ssa.Call) value {
	if builtin, ok := v.Call.Value.(*ssa.Builtin); ok {
		if builtin.Name() == "ssa:wrapnilchk" {
			return f.checkReceiver(v.Call.Args)
		}
		return f.builtin(v, builtin.Name())
	}
	switch callee, _ := f.callee(&v.Call); {
	case callee == nil:
	case strings.HasPrefix(callee.Name(), "gokernelObserve"): // how a probe says that it reads a value
		f.observe(v.Call.Args[0])
		return nil
	case strings.HasPrefix(callee.Name(), appendPrefix):
		return nil
	case strings.HasPrefix(callee.Name(), mirrorPrefix):
		return f.value(v.Call.Args[0])
	case strings.HasPrefix(callee.Name(), binPrefix):
		f.updateBin(v, callee.Name())
		return nil
	case strings.HasPrefix(callee.Name(), teamPrefix):
		return f.describeInnerLoop(v, callee.Name())
	case strings.HasPrefix(callee.Name(), "gokernelLeave"):
		f.leaveLoop(v)
		return nil
	default:
		if expand := f.hook(callee); expand != nil {
			return expand(f, v)
		}
	}
	return f.deliverValues(v, f.callCommon(&v.Call))
}

// hook is the hook for fn or for its substitute, if there is one.
func (f *function) hook(fn *ssa.Function) hook {
	if h := hookFor(fn); h != nil {
		return h
	}
	return hookFor(f.substitute(fn))
}

// callee is the function that c calls, and the operands for its bound variables, if they are known when generating.
func (l *Lowerer) callee(c *ssa.CallCommon) (*ssa.Function, []ssa.Value) {
	if c.IsInvoke() {
		return nil, nil
	}
	fn, bindings := l.resolve(c.Value)
	if fn == nil {
		return nil, nil
	}
	return fn, l.passed(fn, bindings)
}

// callCommon calls a function, a func value or an interface's method.
func (f *function) callCommon(c *ssa.CallCommon) []value {
	var args []value
	fn, bound := f.callee(c)
	for _, operand := range slices.Concat(c.Args, bound) {
		args = append(args, f.value(operand))
	}
	switch {
	case fn != nil:
		return f.callFunction(fn, args...)
	case c.IsInvoke():
		return f.invoke(c.Value.Type(), c.Method, f.value(c.Value), args...)
	case holdsInstance(loadOf(c.Value)):
		return f.refuseResults(typesOf(c.Signature().Results()), ir.Reason(fmt.Sprintf(instanceVariable, loadOf(c.Value).Name())))
	}
	return f.callValue(c.Signature(), f.value(c.Value), args...)
}

// callFunction calls fn with its receiver, its parameters and then its bound variables.
func (f *function) callFunction(fn *ssa.Function, args ...value) []value {
	results := typesOf(fn.Signature.Results())
	if expand := intrinsicFor(fn); expand != nil {
		return f.shareOut(results, expand(f, slices.Concat(args...)), nil)
	}
	if f.hook(fn) != nil {
		return f.refuseResults(results, ir.Reason(fmt.Sprintf(indirectHook, f.displayName(fn))))
	}
	fn = f.substitute(fn)
	if why := f.whyNotCallable(fn); why != "" {
		return f.refuseResults(results, why)
	}
	return f.callTyped(f.translate(fn), results, args...)
}

func (f *function) operands(args []ssa.Value) (leaves value) {
	for _, arg := range args {
		leaves = append(leaves, f.value(arg)...)
	}
	return leaves
}

// deliverValues makes the results those of v.
func (f *function) deliverValues(v ssa.Value, results []value) value {
	if len(results) == 1 {
		return results[0]
	}
	f.tuples[v] = results
	return nil
}

func (f *function) observe(v ssa.Value) {
	x := f.value(v)
	if !f.isLarge(v.Type()) {
		f.Emit(ir.Observe, ir.Void, slices.Clone(x)...)
		return
	}
	f.eachPiece(v.Type(), []address{{ptr: x[0]}}, func(p piece) { f.Emit(ir.Observe, ir.Void, f.load(p.at[0], p.typ)...) })
}
