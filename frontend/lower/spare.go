package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// The host sends what lies beyond a slice's length only if the loop reads its capacity. Package
// unsafe gets there without doing so. This file observes the capacity wherever it might.

// spareForBytes allows for an access to so many bytes at an origin.
func (f *function) spareForBytes(o origin, size *ir.Value) {
	if o.slice == nil {
		return
	}
	s := f.sequence(o.slice)
	if o.varying {
		f.Emit(ir.Observe, ir.Void, s.capacity)
		return
	}
	if o.index != nil && size.Op == ir.Const && o.offset+size.Int <= sizeOf(s.elem) {
		return
	}
	end := f.with(ir.Add, size, o.offset)
	if o.index != nil {
		end = f.Op(ir.Add, end, f.with(ir.Mul, f.long(o.index), sizeOf(s.elem)))
	}
	// The passes fold this away if the access ends with the length, as in unsafe.String(&b[0], len(b)).
	beyond := f.Op(ir.LtU, f.with(ir.Mul, s.length, sizeOf(s.elem)), end)
	f.Emit(ir.Observe, ir.Void, f.Emit(ir.Select, ir.I64, beyond, s.capacity, f.Long(0)))
}

// spareForCast allows for the accesses through a converted pointer, and through a slice there that now has larger elements.
func (f *function) spareForCast(v *ssa.Convert, o origin) {
	t := elemOf(v.Type())
	if !allUsers(v, startsSequence) {
		f.spareForBytes(o, f.Long(sizeOf(t)))
	}
	if isSlice(t) && o.pointee != nil && isSlice(o.pointee) && sizeOf(elemOf(t)) > sizeOf(elemOf(o.pointee)) {
		f.when(f.with(ir.Ne, f.scalar(v.X), 0), func() {
			f.Emit(ir.Observe, ir.Void, f.load(address{ptr: f.scalar(v.X)}, o.pointee)...)
		})
	}
}

// spareForData allows for the first element of an empty slice, which unsafe.SliceData points to.
func (f *function) spareForData(v *ssa.Call) {
	isTraced := func(user ssa.Instruction) bool {
		_, converts := user.(*ssa.Convert)
		return converts || startsSequence(user)
	}
	if !isTrusted(f.source) && !allUsers(v, isTraced) {
		f.Emit(ir.Observe, ir.Void, f.sequence(v.Call.Args[0]).capacity)
	}
}

// spareIfRelayed allows for an unsafe.Pointer being converted where its origin is no longer known.
func (f *function) spareIfRelayed(o origin) {
	if o.slice != nil {
		f.data.spares = append(f.data.spares, f.Emit(ir.Observe, ir.Void, f.sequence(o.slice).capacity))
	}
}

// startsSequence reports whether user is a call of unsafe.Slice or unsafe.String, whose length says how far it goes.
func startsSequence(user ssa.Instruction) bool {
	call, ok := user.(*ssa.Call)
	return ok && (builtinName(call) == "Slice" || builtinName(call) == "String")
}

func allUsers(v ssa.Value, holds func(ssa.Instruction) bool) bool {
	return !slices.ContainsFunc(users(v), func(user ssa.Instruction) bool { return !holds(user) })
}

func isSlice(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}
