package opt

import (
	"math"

	"github.com/gokernel/gokernel/ir"
)

// float folds an operation on floats. Only a NaN's sign and payload may change.
func (fo *folder) float(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	is := func(number float64) bool { return y.Op == ir.Const && y == fo.f.Float(y.Type, number) }
	switch op := v.Op; {
	case op == ir.FAdd && is(math.Copysign(0, -1)), op == ir.FSub && is(0), op == ir.FMul && is(1):
		return x
	case op == ir.FMul && is(-1):
		return fo.op(ir.FNeg, x)
	case op == ir.FDiv && y.Op == ir.Const && hasExactReciprocal(y):
		return fo.op(ir.FMul, x, fo.f.Float(y.Type, 1/y.Float()))
	case (op == ir.FAdd || op == ir.FSub) && y.Op == ir.FNeg:
		return fo.op(pick(op == ir.FAdd, ir.FSub, ir.FAdd), x, y.Args[0])
	case op == ir.FNeg && x.Op == ir.FNeg:
		return x.Args[0]
	case op == ir.FAbs && (x.Op == ir.FNeg || x.Op == ir.FAbs):
		return fo.op(ir.FAbs, x.Args[0])
	}
	return fo.narrow(v)
}

// hasExactReciprocal reports whether the constant c is a power of two whose reciprocal its type holds.
func hasExactReciprocal(c *ir.Value) bool {
	fraction, exponent := math.Frexp(math.Abs(c.Float()))
	limit := pick(c.Type == ir.F32, 126, 1022)
	return fraction == 0.5 && -limit <= exponent-1 && exponent-1 <= limit
}

// narrow does in float32 what Go, whose math package has float64 only, does on widened operands.
func (fo *folder) narrow(v *ir.Value) *ir.Value {
	switch x := v.Args[0]; v.Op {
	case ir.FEq, ir.FNe, ir.FLt, ir.FLe:
		if args := fo.narrowed(v.Args...); args != nil {
			return fo.op(v.Op, args...)
		}
	case ir.FNeg, ir.FAbs, ir.FFloor, ir.FCeil, ir.FTrunc, ir.FRoundEven: // these never round
		if args := fo.narrowed(x); args != nil {
			return fo.emit(ir.FConvert, ir.F64, fo.op(v.Op, args...))
		}
	case ir.FConvert:
		if args := fo.narrowed(x); args != nil {
			return args[0]
		}
		// A float64 has over twice the bits, so rounding first to it does no harm after one of these.
		switch x.Op {
		case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FSqrt, ir.FInvSqrt:
			if args := fo.narrowed(x.Args...); args != nil {
				return fo.op(x.Op, args...)
			}
		}
	}
	return nil
}

// narrowed returns F32 values equal to these, if they are all F64 constants or
// widened values that have one, and not all constants.
func (fo *folder) narrowed(values ...*ir.Value) []*ir.Value {
	var narrow []*ir.Value
	widened := false
	for _, v := range values {
		switch {
		case v.Type != ir.F64:
			return nil
		case v.Op == ir.FConvert:
			narrow, widened = append(narrow, v.Args[0]), true
		case v.Op == ir.Const && float64(float32(v.Float())) == v.Float():
			narrow = append(narrow, fo.f.Float(ir.F32, v.Float()))
		default:
			return nil
		}
	}
	return pick(widened, narrow, nil)
}
