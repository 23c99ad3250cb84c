package lower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

func (f *function) convert(v *ssa.Convert) value {
	from, to, x := v.X.Type(), v.Type(), f.value(v.X)
	switch {
	case is(from, types.IsString) && is(to, types.IsString):
		return x
	case is(from, types.IsString) || is(to, types.IsString):
		return f.convertString(v)
	case is(from, types.IsBoolean):
		return x
	case !is(from, types.IsNumeric) || !is(to, types.IsNumeric):
		return f.convertUnsafe(v)
	}
	t := scalarType(to)
	switch fromInt := is(from, types.IsInteger); {
	case fromInt && t.IsInt():
		return value{f.Resize(x[0], t, isSigned(from))}
	case fromInt:
		return value{f.Emit(either(isSigned(from), ir.SToF, ir.UToF), t, f.word(x[0], isSigned(from)))}
	case t.IsInt():
		return value{f.truncate(x[0], t, isSigned(to))}
	}
	return f.resizeFloats(x, t)
}

// word widens an integer to at least 32 bits.
func (f *function) word(x *ir.Value, signed bool) *ir.Value {
	return f.Resize(x, max(x.Type, ir.I32), signed)
}

// truncate converts a float to an integer. Like amd64, it goes through a signed word that holds all of t.
func (f *function) truncate(x *ir.Value, t ir.Type, signed bool) *ir.Value {
	through := max(t, ir.I32)
	switch {
	case !signed && t == ir.I64:
		return f.Emit(ir.FToU, t, x)
	case !signed && t == ir.I32:
		through = ir.I64
	}
	return f.Resize(f.Emit(ir.FToS, through, x), t, signed)
}

func (f *function) resizeFloats(parts value, t ir.Type) (resized value) {
	for _, x := range parts {
		if x.Type != t {
			x = f.Emit(ir.FConvert, t, x)
		}
		resized = append(resized, x)
	}
	return resized
}
