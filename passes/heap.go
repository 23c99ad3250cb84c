package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/passes/calls"
	"github.com/gokernel/gokernel/passes/opt"
	"github.com/gokernel/gokernel/runtime/plan"
)

// lowerHeap has the device's runtime do the allocations, and tells it of the
// stores by which something allocated may outlive its iteration.
func lowerHeap(u *unit) {
	fl := newFlow(u.funcs(), nothingSelected)
	meet := slices.ContainsFunc(u.funcs(), synchronises)
	for _, s := range fl.stores {
		atomic := s.Op.Is(ir.Atomic)
		if fl.reaches[s.pointer]&inHeap == 0 || !fl.shared(s.Args[0]) && !atomic {
			continue
		}
		// Such a store may be in another iteration's object, so an address in the heap is no excuse.
		public := atomic || meet && fl.reaches[s.Args[0]]&inHeap != 0
		ir.Before(s.Value, func(b *ir.Builder) {
			address := b.Long(0)
			if !public {
				address = b.Emit(ir.Bitcast, ir.I64, s.Args[0])
			}
			b.Call(u.runtime("Stored"), address, b.Emit(ir.Bitcast, ir.I64, s.pointer))
		})
	}
	for _, v := range slices.Collect(u.values(ir.Alloc)) {
		u.Plan.Heap = true
		allocate := u.runtime("Allocate")
		if v.Ref() != nil {
			allocate = u.runtime("AllocateUnused")
		}
		u.inliner.Keep(allocate)
		ir.Before(v, func(b *ir.Builder) {
			size := v.Args[0]
			address := b.Call(allocate, size)[0]
			b.EmitAux(ir.Check, ir.Void, &ir.Failure{Kind: plan.OutOfHeap}, b.Op(ir.Ne, address, b.Long(0)), size, b.Long(0))
			v.Become(ir.Bitcast, address)
		})
	}
}

// synchronises reports whether f uses the result of one of the author's atomic
// operations. Only so can an iteration come by an object that another has allocated.
func synchronises(f *ir.Func) bool {
	for v := range f.Values() {
		if slices.ContainsFunc(v.Args, func(x *ir.Value) bool { return x.Op.Is(ir.Atomic) && ordersAccesses(x) }) {
			return true
		}
	}
	return false
}

// runtime is a function of package device/runtime that the passes call. They give it no nil pointers.
func (u *unit) runtime(name string) *ir.Func {
	if u.library[name] == nil {
		f := u.loop.Library[name].Clone(name)
		calls.Flatten(f)
		for v := range f.Values() {
			v.Pos = nil
			if v.Op == ir.Check {
				v.Args[0] = f.Bool(true)
			}
			if v.Op.Is(ir.Atomic) {
				v.Aux = nil // taking a chunk publishes nothing
			}
		}
		opt.Simplify(f)
		u.library[name] = f
	}
	return u.library[name]
}

// lowerFuncs makes a func value the address of its environment, with its number in the bits above.
func lowerFuncs(u *unit) {
	for _, v := range slices.Collect(u.values(ir.MakeFunc, ir.FuncCode, ir.FuncEnv)) {
		ir.Before(v, func(b *ir.Builder) {
			bits, shift := b.Emit(ir.Bitcast, ir.I64, v.Args[len(v.Args)-1]), b.Long(marshal.FuncShift)
			switch v.Op {
			case ir.MakeFunc:
				v.Become(ir.Bitcast, b.Op(ir.Or, bits, b.Op(ir.Shl, v.Args[0], shift)))
			case ir.FuncCode:
				v.Become(ir.ShrU, bits, shift)
			default:
				v.Become(ir.Bitcast, b.Op(ir.And, bits, b.Long(1<<marshal.FuncShift-1)))
			}
		})
	}
}

func lowerDistances(u *unit) {
	for _, v := range slices.Collect(u.values(ir.Distance)) {
		ir.Before(v, func(b *ir.Builder) {
			v.Become(ir.Sub, b.Emit(ir.Bitcast, ir.I64, v.Args[0]), b.Emit(ir.Bitcast, ir.I64, v.Args[1]))
		})
	}
}
