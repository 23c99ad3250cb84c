package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/typename"
	"github.com/gokernel/gokernel/ir"
)

// isDirect reports whether a t is itself the second word of an interface, as it is on the host.
func isDirect(t types.Type) bool { return sizeOf(t) == ir.Ptr.Size() && hasPointers(t) }

// box converts x, of the concrete type t, to an interface value.
func (f *function) box(t types.Type, x value) value {
	dynamic := f.dynamicType(t)
	dynamic.made = true
	if isDirect(t) {
		return value{f.Long(dynamic.number), x[0]}
	}
	return value{f.Long(dynamic.number), f.spill(dynamic.typ, x).ptr}
}

// unbox is what the interface value x holds, which is a t.
func (f *function) unbox(t types.Type, x value) value {
	if isDirect(t) || f.isLarge(t) {
		return value{x[valueLeaf]}
	}
	return f.load(address{ptr: x[valueLeaf]}, t)
}

// hasType is whether the interface value x holds the concrete type t.
func (f *function) hasType(x value, t types.Type) *ir.Value {
	return f.with(ir.Eq, x[typeLeaf], f.dynamicType(t).number)
}

// implements is whether x, of the interface type static, holds a type that implements wanted.
func (f *function) implements(static types.Type, x value, wanted types.Type) *ir.Value {
	if satisfies(static, wanted) {
		return f.with(ir.Ne, x[typeLeaf], 0)
	}
	return f.byType(perType{
		name: "is " + typename.Short(wanted), over: static, about: wanted, results: []types.Type{boolType},
		each: func(f *function, t types.Type, _ value, _ []value) []value {
			return []value{{f.out.Bool(t != nil && satisfies(t, wanted))}}
		},
	}, x)[0][0]
}

// invoke calls the method m of x, which has the interface type static.
func (f *function) invoke(static types.Type, m *types.Func, x value, args ...value) []value {
	return f.byType(perType{
		name: "method " + m.Id(), over: static, about: m.Signature(), derefs: true,
		params: typesOf(m.Signature().Params()), results: typesOf(m.Signature().Results()),
		each: func(f *function, t types.Type, x value, args []value) []value {
			return f.callFunction(f.method(t, m), append([]value{x}, args...)...)
		},
	}, x, args...)
}

// method is the one by which the concrete type t implements m.
func (l *Lowerer) method(t types.Type, m *types.Func) *ssa.Function {
	return l.prog.LookupMethod(t, m.Pkg(), m.Name())
}

// typeName is what %T prints for x, which has the interface type static, or "" for nil.
func (f *function) typeName(static types.Type, x value) value {
	return f.textByType(perType{name: "name", over: static}, x, f.printedName)
}

// textByType is a string that depends on the dynamic type of x alone, or "" for nil.
func (f *function) textByType(op perType, x value, text func(types.Type) string) value {
	op.results = []types.Type{stringType}
	op.each = func(f *function, t types.Type, _ value, _ []value) []value {
		if t == nil {
			return []value{f.zero(stringType)}
		}
		return []value{f.stringConstant(text(t))}
	}
	return f.byType(op, x)[0]
}

func (f *function) equalInterfaces(static types.Type, x, y value) *ir.Value {
	if y[typeLeaf].Op == ir.Const {
		x, y = y, x // so that the choice is made when generating
	}
	sameType := f.Op(ir.Eq, y[typeLeaf], x[typeLeaf])
	if x[typeLeaf].IsConst(0) {
		return sameType
	}
	return f.andThen(sameType, func() *ir.Value {
		return f.byType(perType{
			name: "equal", over: static, params: []types.Type{static}, results: []types.Type{boolType},
			each: func(f *function, t types.Type, x value, args []value) []value {
				switch {
				case t == nil:
					return []value{{f.out.Bool(true)}}
				case !types.Comparable(t):
					f.runtimePanic("runtime error: comparing uncomparable type " + f.printedName(t))
					return nil
				}
				return []value{{f.equal(t, x, f.unbox(t, args[0]))}}
			},
		}, x, y)[0][0]
	})
}

// runtimePanic ends the block with a run-time error.
func (f *function) runtimePanic(text string) { f.failIn("panicWithText", f.stringConstant(text)) }

// failIn ends the block with a call of a function of package device/runtime that never returns.
func (f *function) failIn(name string, args ...value) {
	f.callRuntime(name, slices.Concat(args...)...)
	dereferenceNil(f, nil) // not reached
}

// failUnless goes on only if cond holds. Otherwise it runs the code of fail, which ends its block.
func (f *function) failUnless(cond *ir.Value, fail func()) {
	after, failed := f.out.NewBlock(), f.out.NewBlock()
	f.Branch(cond, after, failed)
	f.Block = failed
	fail()
	f.Block = after
}

// checkReceiver translates the check with which (*T).M starts, where M is a method of T.
func (f *function) checkReceiver(args []ssa.Value) value {
	p := f.value(args[0])
	f.failUnless(f.with(ir.Ne, p[0], 0), func() {
		named := types.Unalias(elemOf(args[0].Type())).(*types.Named)
		name := named.Obj().Name() + either(named.TypeArgs() != nil, "[...]", "")
		method := stringOf(args[2].(*ssa.Const))
		f.runtimePanic("value method " + linkerPath(named.Obj().Pkg()) + "." + name + "." + method + " called using nil *" + name + " pointer")
	})
	return p
}
