package lower

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

func dataHooks() map[string]hook {
	hooks := map[string]hook{
		runtimePath + ".alloc": func(f *function, call *ssa.Call) value {
			return value{f.Emit(ir.Alloc, ir.Ptr, f.scalar(call.Call.Args[0]))}
		},

		"slices.overlaps":                                      (*function).overlaps,
		"crypto/internal/fips140/alias.AnyOverlap":             (*function).overlaps,
		"golang.org/x/crypto/internal/alias.AnyOverlap":        (*function).overlaps,
		"vendor/golang.org/x/crypto/internal/alias.AnyOverlap": (*function).overlaps,

		"(*strings.Replacer).Replace":     (*function).callReplacer,
		"(*strings.Replacer).WriteString": (*function).callReplacer,
	}
	maps.Copy(hooks, atomicHooks())
	return hooks
}

// callSlice calls a method of the slice type of package device/runtime, on s or, if that is nil, on a nil slice.
func (f *function) callSlice(elem types.Type, method string, s value, args ...*ir.Value) value {
	t := f.runtimeType("slice", elem)
	if s == nil {
		s = f.zero(t)
	}
	return f.Call(f.translate(f.runtimeMethod(t, method)), slices.Concat(s, args)...)
}

func (f *function) makeSlice(v *ssa.MakeSlice) value {
	length, capacity := f.long(v.Len), f.long(v.Cap)
	return value{f.callSlice(elemOf(v.Type()), "Make", nil, length, capacity)[0], length, capacity}
}

// isMake reports whether v stands for a make with a constant capacity, which go/ssa turns into a slice of a new array.
func isMake(v *ssa.Slice) bool {
	array, ok := v.X.(*ssa.Alloc)
	return ok && array.Comment == "makeslice" && array.Pos() == v.Pos()
}

// makeInArray translates such a make.
func (f *function) makeInArray(v *ssa.Slice) value {
	s, length := f.sequence(v.X), f.long(v.High)
	if length.Op != ir.Const || uint64(length.Int) > uint64(s.capacity.Int) {
		f.callSlice(s.elem, "Check", nil, length, s.capacity)
	}
	return value{s.first.ptr, length, s.capacity}
}

// appendElements translates append.
func (f *function) appendElements(to, elements ssa.Value) value {
	t, x, more := to.Type(), f.value(to), f.sequence(elements)
	if more.length.IsConst(0) {
		return x
	}
	elem, length := elemOf(t), f.Op(ir.Add, x[lengthLeaf], more.length)
	result := f.spill(t, value{x[dataLeaf], length, x[capacityLeaf]})
	f.when(f.Op(ir.LtU, x[capacityLeaf], length), func() {
		grown := f.callSlice(elem, "Grown", x, length)
		f.store(result, t, value{grown[0], length, grown[1]})
	})
	y := f.load(result, t)
	end := sequence{first: f.element(address{ptr: y[dataLeaf]}, elem, x[lengthLeaf]), elem: elem}
	if n, listed := listLength(elements); listed {
		for k := range n {
			f.move(f.at(end, f.Long(k)), f.at(more, f.Long(k)), elem)
		}
	} else {
		f.moveElements(end, more, more.length)
	}
	return y
}

// listLength is the number of operands in v, if it is the slice that go/ssa makes for a variadic call.
func listLength(v ssa.Value) (n int64, ok bool) {
	if s, ok := v.(*ssa.Slice); ok {
		if array, ok := s.X.(*ssa.Alloc); ok && array.Comment == "varargs" {
			return elemOf(array.Type()).(*types.Array).Len(), true
		}
	}
	return 0, false
}

// moveElements copies n elements between sequences that may overlap.
func (f *function) moveElements(to, from sequence, n *ir.Value) {
	size := sizeOf(to.elem)
	move := func(k *ir.Value) { f.move(f.at(to, k), f.at(from, k), to.elem) }
	switch {
	case size == 0:
	case !from.isSlice:
		f.count(n, move)
	default:
		// Unsigned, so it holds only if the destination starts among the source's elements.
		backward := f.Op(ir.LtU, f.Emit(ir.Distance, ir.I64, to.first.ptr, from.first.ptr), f.with(ir.Mul, n, size))
		f.when(f.Op(ir.Not, backward), func() { f.count(n, move) })
		f.when(backward, func() {
			last := f.with(ir.Sub, n, 1)
			f.count(n, func(k *ir.Value) { move(f.Op(ir.Sub, last, k)) })
		})
	}
}

// overlaps reports whether two slices share an element.
func (f *function) overlaps(call *ssa.Call) value {
	a, b := f.sequence(call.Call.Args[0]), f.sequence(call.Call.Args[1])
	startsIn := func(inner, outer sequence) *ir.Value {
		distance := f.Emit(ir.Distance, ir.I64, inner.first.ptr, outer.first.ptr)
		return f.Op(ir.And, f.with(ir.Ne, inner.length, 0), f.Op(ir.LtU, distance, f.with(ir.Mul, outer.length, sizeOf(outer.elem))))
	}
	return value{f.Op(ir.Or, startsIn(a, b), startsIn(b, a))}
}
