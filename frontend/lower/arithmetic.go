package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

var (
	integerOps = map[token.Token]ir.Op{
		token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul,
		token.AND: ir.And, token.OR: ir.Or, token.XOR: ir.Xor,
	}
	floatOps = map[token.Token]ir.Op{token.ADD: ir.FAdd, token.SUB: ir.FSub, token.MUL: ir.FMul, token.QUO: ir.FDiv}
)

func (f *function) unary(op token.Token, x value) value {
	switch {
	case op == token.NOT:
		return value{f.Op(ir.Not, x[0])}
	case op == token.XOR:
		return value{f.with(ir.Xor, x[0], -1)}
	case x[0].Type.IsInt():
		return value{f.negate(x[0])}
	}
	var negated value
	for _, part := range x {
		negated = append(negated, f.Op(ir.FNeg, part))
	}
	return negated
}

func (f *function) negate(x *ir.Value) *ir.Value { return f.Op(ir.Sub, f.like(x, 0), x) }

func (f *function) binary(v *ssa.BinOp) value {
	t, x, y := v.X.Type(), f.value(v.X), f.value(v.Y)
	switch v.Op {
	case token.EQL:
		return value{f.equal(t, x, y)}
	case token.NEQ:
		return value{f.unequal(t, x, y)}
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		return value{f.order(v.Op, t, x, y)}
	}
	switch {
	case is(t, types.IsString):
		return f.concatenate(v)
	case is(t, types.IsComplex):
		return f.complexBinary(v.Op, x, y)
	case is(t, types.IsFloat):
		return value{f.Op(floatOps[v.Op], x[0], y[0])}
	}
	switch v.Op {
	case token.QUO, token.REM:
		return value{f.divide(v.Op, x[0], y[0], isSigned(t))}
	case token.SHL, token.SHR:
		if isSigned(v.Y.Type()) && (y[0].Op != ir.Const || y[0].Int < 0) {
			f.require(plan.NegativeShift, f.Op(ir.LeS, f.like(y[0], 0), y[0]))
		}
		return value{f.shift(either(v.Op == token.SHL, ir.Shl, either(isSigned(t), ir.ShrS, ir.ShrU)), x[0], y[0])}
	case token.AND_NOT:
		return value{f.Op(ir.And, x[0], f.with(ir.Xor, y[0], -1))}
	}
	return value{f.Op(integerOps[v.Op], x[0], y[0])}
}

func (f *function) divide(op token.Token, x, y *ir.Value, signed bool) *ir.Value {
	if y.Op != ir.Const || y.IsConst(0) {
		f.require(plan.Divide, f.with(ir.Ne, y, 0))
	}
	quotient := op == token.QUO
	switch {
	case !signed:
		return f.Op(either(quotient, ir.DivU, ir.RemU), x, y)
	case y.Op == ir.Const && !y.IsConst(-1):
		return f.Op(either(quotient, ir.DivS, ir.RemS), x, y)
	}
	// The least integer over -1 wraps in Go. Testing the divisor alone keeps an invariant one invariant.
	minusOne := f.with(ir.Eq, y, -1)
	y = f.Op(ir.Select, minusOne, f.like(y, 1), y)
	if !quotient {
		return f.Op(ir.RemS, x, y)
	}
	return f.Op(ir.Select, minusOne, f.negate(x), f.Op(ir.DivS, x, y))
}

// shift takes a count of any type and size that is not negative.
func (f *function) shift(op ir.Op, x, count *ir.Value) *ir.Value {
	width := x.Type.Bits()
	switch {
	case count.Op == ir.Const && count.Type.Unsigned(count.Int) < uint64(width):
		return f.with(op, x, count.Int)
	case op == ir.ShrS:
		return f.Op(op, x, f.Resize(f.with(ir.MinU, count, width-1), x.Type, false))
	}
	return f.Op(ir.Select, f.with(ir.LtU, count, width), f.Op(op, x, f.Resize(count, x.Type, false)), f.like(x, 0))
}

// complexBinary multiplies and divides in float64 whatever the operands' type, as gc does.
func (f *function) complexBinary(op token.Token, x, y value) value {
	if op == token.ADD || op == token.SUB {
		return value{f.Op(floatOps[op], x[realLeaf], y[realLeaf]), f.Op(floatOps[op], x[imagLeaf], y[imagLeaf])}
	}
	parts := f.resizeFloats(slices.Concat(x, y), ir.F64)
	if op == token.QUO {
		return f.resizeFloats(f.Call(f.translate(f.cfg.Library["std/math"].Func("ComplexDivide")), parts...), x[0].Type)
	}
	a, b, c, d := parts[0], parts[1], parts[2], parts[3]
	return f.resizeFloats(value{
		f.Op(ir.FSub, f.Op(ir.FMul, a, c), f.Op(ir.FMul, b, d)),
		f.Op(ir.FAdd, f.Op(ir.FMul, a, d), f.Op(ir.FMul, b, c)),
	}, x[0].Type)
}
