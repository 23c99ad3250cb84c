package lower

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

func (f *function) builtin(v *ssa.Call, name string) value {
	switch name {
	case "ssa:deferstack":
		return nil // a defer statement uses only the address of the variable that holds it
	case "recover":
		return f.recover(v)
	case "print", "println":
		return f.print(v, name == "println")
	case "Sizeof":
		return value{f.Long(sizeOf(v.Call.Args[0].Type()))}
	case "Alignof":
		return value{f.Long(sizes.Alignof(v.Call.Args[0].Type()))}
	case "Offsetof":
		return value{f.Long(f.offsetOf(v))}
	}
	args := v.Call.Args
	t := args[0].Type()
	switch t.Underlying().(type) {
	case *types.Map:
		return f.mapBuiltin(v, name)
	case *types.Chan:
		return f.refuseValue(v, usesChannel)
	}

	switch name {
	case "len":
		return value{f.sequence(args[0]).length}
	case "cap":
		return value{f.sequence(args[0]).capacity}
	case "append":
		return f.appendElements(args[0], args[1])
	case "copy":
		to, from := f.sequence(args[0]), f.sequence(args[1])
		n := f.Op(ir.MinS, to.length, from.length)
		f.moveElements(to, from, n)
		return value{n}
	case "clear":
		if s := f.sequence(args[0]); sizeOf(s.elem) > 0 {
			f.count(s.length, func(k *ir.Value) { f.clear(f.at(s, k), s.elem) })
		}
		return nil
	case "complex":
		return f.operands(args)
	case "real":
		return value{f.value(args[0])[realLeaf]}
	case "imag":
		return value{f.value(args[0])[imagLeaf]}
	case "min", "max":
		x := f.value(args[0])
		for _, arg := range args[1:] {
			x = f.extreme(name == "max", t, x, f.value(arg))
		}
		return x
	case "Add":
		return value{f.Emit(ir.Offset, ir.Ptr, f.scalar(args[0]), f.long(args[1]))}
	case "SliceData":
		f.spareForData(v)
		return value{f.value(args[0])[dataLeaf]}
	case "StringData":
		return value{f.value(args[0])[dataLeaf]}
	case "Slice", "String":
		return f.unsafeSequence(v, name)
	}
	return f.refuseValue(v, unknownGo)
}

// extreme is the built-in min or max of two values of type t.
func (f *function) extreme(greatest bool, t types.Type, x, y value) value {
	switch {
	case is(t, types.IsFloat):
		return value{f.floatExtreme(greatest, x[0], y[0])}
	case is(t, types.IsString):
		beats := either(greatest, token.GTR, token.LSS)
		second := f.order(beats, t, y, x)
		return value{f.Op(ir.Select, second, y[dataLeaf], x[dataLeaf]), f.Op(ir.Select, second, y[lengthLeaf], x[lengthLeaf])}
	case isSigned(t):
		return value{f.Op(either(greatest, ir.MaxS, ir.MinS), x[0], y[0])}
	}
	return value{f.Op(either(greatest, ir.MaxU, ir.MinU), x[0], y[0])}
}

// floatExtreme yields NaN if either operand is NaN, and takes -0 to be less than 0.
func (f *function) floatExtreme(greatest bool, x, y *ir.Value) *ir.Value {
	if x.Op == ir.Const {
		x, y = y, x
	}
	switch {
	// Go's constants are neither NaN nor -0, so one comparison settles these.
	case y.Op == ir.Const && greatest:
		return f.Op(ir.Select, f.Op(ir.FLe, x, y), y, x)
	case y.Op == ir.Const:
		return f.Op(ir.Select, f.Op(ir.FLt, y, x), y, x)
	case greatest:
		return f.Op(ir.FNeg, f.floatExtreme(false, f.Op(ir.FNeg, x), f.Op(ir.FNeg, y)))
	}
	// The two picks differ only for equal or unordered operands. The union of their bits is then -0 or NaN if either is.
	pick := func(x, y *ir.Value) *ir.Value {
		return f.Emit(ir.Bitcast, ir.IntOfSize(x.Type.Size()), f.Op(ir.Select, f.Op(ir.FLt, x, y), x, y))
	}
	return f.Emit(ir.Bitcast, x.Type, f.Op(ir.Or, pick(x, y), pick(y, x)))
}

func either[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}
