package lower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A sequence is a slice, a string or a pointer to an array, opened up.
type sequence struct {
	first            address
	elem             types.Type
	length, capacity *ir.Value
	isSlice          bool
}

func (f *function) sequence(v ssa.Value) sequence {
	if _, ok := v.Type().Underlying().(*types.Pointer); ok {
		array := elemOf(v.Type()).Underlying().(*types.Array)
		n := f.Long(array.Len())
		return sequence{first: f.dereference(v), elem: array.Elem(), length: n, capacity: n}
	}
	x := f.value(v)
	s := sequence{first: address{ptr: x[dataLeaf]}, elem: elemOf(v.Type()), length: x[lengthLeaf], capacity: x[lengthLeaf]}
	if !is(v.Type(), types.IsString) {
		s.capacity, s.isSlice = x[capacityLeaf], true
	}
	return s
}

func (f *function) at(s sequence, k *ir.Value) address { return f.element(s.first, s.elem, k) }

// bounded returns the operand v after checking that it compares with limit by op.
// The comparison is unsigned, so a negative v fails too.
func (f *function) bounded(v ssa.Value, op ir.Op, limit *ir.Value, kind plan.Failure) *ir.Value {
	x := f.long(v)
	holds := x.IsConst(0) && op == ir.LeU || x.Op == ir.Const && limit.Op == ir.Const && uint64(x.Int) < uint64(limit.Int)
	if !holds {
		f.check(&ir.Failure{Kind: kind, Signed: isSigned(v.Type())}, f.Op(op, x, limit), x, limit)
	}
	return x
}

func (f *function) indexAddr(v *ssa.IndexAddr) *ir.Value {
	s := f.sequence(v.X)
	return f.at(s, f.bounded(v.Index, ir.LtU, s.length, plan.Index)).ptr
}

// index translates x[k] for a string, or for an array that is not a variable.
func (f *function) index(v *ssa.Index) value {
	array, ok := v.X.Type().Underlying().(*types.Array)
	if !ok {
		s := f.sequence(v.X)
		return f.load(f.at(s, f.bounded(v.Index, ir.LtU, s.length, plan.Index)), byteType)
	}
	x, elem := f.value(v.X), array.Elem()
	k := f.bounded(v.Index, ir.LtU, f.Long(array.Len()), plan.Index)
	home, housed := f.homes[v.X]
	switch {
	case f.isLarge(array):
		home = address{ptr: x[0]}
	case array.Len() == 0:
		return f.zero(elem) // after a check that always fails
	case k.Op == ir.Const && uint64(k.Int) < uint64(array.Len()):
		return f.part(x, array, elem, k.Int*sizeOf(elem))
	case !housed:
		home = f.spill(array, x)
	}
	return f.view(f.element(home, elem, k), elem)
}

// field translates x.f for a struct that is not a variable.
func (f *function) field(v *ssa.Field) value {
	x, m := f.value(v.X), f.members(v.X.Type())[v.Field]
	if f.isLarge(v.X.Type()) {
		return f.view(f.member(address{ptr: x[0]}, m), m.Type())
	}
	return f.part(x, v.X.Type(), m.Type(), m.offset)
}

// view is the value at a place that does not change, and so needs no copy.
func (f *function) view(at address, t types.Type) value {
	if f.isLarge(t) {
		return value{at.ptr}
	}
	return f.load(at, t)
}

// slice translates x[low:high:max]. Like gc, it checks the bounds from right to left.
func (f *function) slice(v *ssa.Slice) value {
	if isMake(v) {
		return f.makeInArray(v)
	}
	s := f.sequence(v.X)
	beyond, beyond3 := plan.SliceLength, plan.Slice3Length
	if s.isSlice {
		beyond, beyond3 = plan.SliceCapacity, plan.Slice3Capacity
	}
	high, limit, order := s.length, s.capacity, plan.SliceOrder
	switch {
	case v.Max != nil:
		limit = f.bounded(v.Max, ir.LeU, limit, beyond3)
		high, order = f.bounded(v.High, ir.LeU, limit, plan.Slice3High), plan.Slice3Low
	case v.High != nil:
		high = f.bounded(v.High, ir.LeU, limit, beyond)
	}
	x := value{s.first.ptr, high, limit}
	if v.Low != nil {
		low := f.bounded(v.Low, ir.LeU, high, order)
		x = value{f.at(s, low).ptr, f.Op(ir.Sub, high, low), f.Op(ir.Sub, limit, low)}
	}
	return x[:len(f.leaves(v.Type()))]
}

func (f *function) sliceToArray(v *ssa.SliceToArrayPointer) *ir.Value {
	s := f.sequence(v.X)
	n := f.Long(elemOf(v.Type()).Underlying().(*types.Array).Len())
	f.check(&ir.Failure{Kind: plan.SliceToArray, Signed: true}, f.Op(ir.LeU, n, s.length), n, s.length)
	return s.first.ptr
}
