package lower

import (
	"go/constant"
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

func (f *function) constant(c *ssa.Const) (x value) {
	t := c.Type()
	switch {
	case c.Value == nil:
		return f.zero(t)
	case is(t, types.IsString):
		return f.stringConstant(stringOf(c))
	}
	for _, bits := range bitsOf(c) {
		x = append(x, f.out.Const(scalarType(t), bits))
	}
	return x
}

func (f *function) zero(t types.Type) (x value) {
	if f.isLarge(t) {
		at := f.temporary(t)
		f.clear(at, t)
		return value{at.ptr}
	}
	for _, w := range f.leaves(t) {
		x = append(x, f.out.Const(w.typ, 0))
	}
	return x
}

func (f *function) stringConstant(s string) value {
	if s == "" {
		return f.zero(stringType)
	}
	if f.constants[s] == nil {
		layout := f.Layout(types.NewArray(byteType, int64(len(s))))
		f.constants[s] = &ir.Var{Kind: ir.Constant, Name: "text", Layout: layout, Data: s}
	}
	return value{f.addr(f.constants[s]), f.Long(int64(len(s)))}
}

func stringOf(c *ssa.Const) string {
	if c.Value.Kind() == constant.String {
		return constant.StringVal(c.Value)
	}
	return string(rune(c.Int64())) // go/ssa folds a conversion in generic code by changing the type alone
}

// bitsOf returns the bits of each leaf of a constant bool or number.
func bitsOf(c *ssa.Const) []int64 {
	t := c.Type()
	switch {
	case is(t, types.IsBoolean):
		return []int64{either[int64](constant.BoolVal(c.Value), 1, 0)}
	case is(t, types.IsUnsigned):
		return []int64{int64(c.Uint64())}
	case is(t, types.IsInteger):
		return []int64{c.Int64()}
	case is(t, types.IsFloat):
		return []int64{floatBits(constant.Real(c.Value), scalarType(t))}
	}
	return []int64{floatBits(constant.Real(c.Value), scalarType(t)), floatBits(constant.Imag(c.Value), scalarType(t))}
}

// floatBits rounds c once, to t. Adding 0 drops the sign of one that underflows, as Go requires.
func floatBits(c constant.Value, t ir.Type) int64 {
	if t == ir.F32 {
		x, _ := constant.Float32Val(c)
		return int64(math.Float32bits(x + 0))
	}
	x, _ := constant.Float64Val(c)
	return int64(math.Float64bits(x + 0))
}
