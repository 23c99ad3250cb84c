package lower

import (
	"go/types"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

const atomicValue = "it uses an atomic.Value; use an atomic.Pointer"

// An atomicFunc is one of the functions of sync/atomic, on which its types are built.
type atomicFunc struct {
	verb string
	word types.Type
}

var atomicOps = map[string]ir.Op{
	"Add": ir.AtomicAdd, "And": ir.AtomicAnd, "Or": ir.AtomicOr,
	"Load": ir.AtomicLoad, "Store": ir.AtomicSwap, "Swap": ir.AtomicSwap, "CompareAndSwap": ir.AtomicCAS,
}

var atomicWords = map[string]types.BasicKind{
	"Int32": types.Int32, "Int64": types.Int64, "Uint32": types.Uint32, "Uint64": types.Uint64,
	"Uintptr": types.Uintptr, "Pointer": types.UnsafePointer,
}

var atomicFuncs = sync.OnceValue(func() map[string]atomicFunc {
	funcs := map[string]atomicFunc{}
	for verb := range atomicOps {
		for noun, kind := range atomicWords {
			funcs["sync/atomic."+verb+noun] = atomicFunc{verb, types.Typ[kind]}
		}
	}
	return funcs
})

// atomicHooks translate the direct calls, which tell what field the word is.
func atomicHooks() map[string]hook {
	hooks := map[string]hook{}
	for name, a := range atomicFuncs() {
		hooks[name] = a.call
	}
	for _, method := range []string{"Load", "Store", "Swap", "CompareAndSwap"} {
		hooks["(*sync/atomic.Value)."+method] = func(f *function, call *ssa.Call) value { return f.refuseValue(call, atomicValue) }
	}
	return hooks
}

func (a atomicFunc) call(f *function, call *ssa.Call) value {
	p := call.Call.Args[0]
	if field, ok := p.(*ssa.FieldAddr); ok {
		a.word = f.members(elemOf(field.X.Type()))[field.Field].Type() // that of a Pointer[T] is a *T
	}
	return a.apply(f, f.dereference(p), f.operands(call.Call.Args[1:]))
}

// expand is the intrinsic for all other calls.
func (a atomicFunc) expand(f *function, args value) value {
	f.require(plan.NilPointer, f.with(ir.Ne, args[0], 0))
	return a.apply(f, address{ptr: args[0]}, args[1:])
}

func (a atomicFunc) apply(f *function, at address, operands value) value {
	w := f.leaves(a.word)[0]
	old := f.EmitAux(atomicOps[a.verb], w.typ, f.ref(w, at.field), append(value{at.ptr}, operands...)...)
	switch a.verb {
	case "Store":
		return nil
	case "Add":
		return value{f.Op(ir.Add, old, operands[0])}
	case "CompareAndSwap":
		return value{f.Op(ir.Eq, old, operands[0])}
	}
	return value{old}
}
