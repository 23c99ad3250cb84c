package opt

import (
	"math/bits"

	"github.com/gokernel/gokernel/ir"
)

// integer folds arithmetic on two integers or Bools.
func (fo *folder) integer(op ir.Op, x, y *ir.Value) *ir.Value {
	rx, ry := fo.ranges.of(x), fo.ranges.of(y)
	switch op {
	case ir.And, ir.Or:
		if x == y {
			return x
		}
	case ir.Sub, ir.Xor:
		if x == y {
			return fo.f.Const(x.Type, 0)
		}
	case ir.MinS, ir.MinU, ir.MaxS, ir.MaxU:
		if op == ir.MinU || op == ir.MaxU {
			rx, ry = rx.unsigned(), ry.unsigned()
		}
		lesser := op == ir.MinS || op == ir.MinU
		if x == y || rx.hi <= ry.lo {
			return pick(lesser, x, y)
		} else if ry.hi <= rx.lo {
			return pick(lesser, y, x)
		}
	}
	switch {
	case y.Op == ir.Const:
		return fo.byConstant(op, x, y)
	case op == ir.Sub && x.Op == ir.Add && x.Args[0] == y:
		return x.Args[1]
	case op == ir.Sub && x.Op == ir.Add && x.Args[1] == y:
		return x.Args[0]
	}
	return nil
}

// byConstant folds x op c.
func (fo *folder) byConstant(op ir.Op, x, c *ir.Value) *ir.Value {
	t := x.Type
	if neutral, ok := neutralOperand[op]; ok && c.IsConst(neutral) {
		return x
	}
	if absorbing, ok := absorbingOperand[op]; ok && c.IsConst(absorbing) {
		return c
	}
	if associative[op] && x.Op == op && x.Args[1].Op == ir.Const {
		return fo.op(op, x.Args[0], fo.op(op, x.Args[1], c))
	}
	r := fo.ranges.of(x)
	powerOfTwo := bits.OnesCount64(t.Unsigned(c.Int)) == 1
	unsigned := op == ir.DivU || op == ir.RemU || r.lo >= 0 && c.Int > 0
	switch op {
	case ir.Sub:
		return fo.with(ir.Add, x, -c.Int)
	case ir.Xor:
		if t == ir.Bool {
			return fo.op(ir.Not, x)
		}
	case ir.And:
		if lowBits := c.Int&(c.Int+1) == 0; lowBits && r.within(interval{0, c.Int}) {
			return x
		}
	case ir.DivS, ir.DivU:
		if powerOfTwo && unsigned {
			return fo.with(pick(op == ir.DivS, ir.ShrS, ir.ShrU), x, int64(bits.TrailingZeros64(uint64(c.Int))))
		}
	case ir.RemS, ir.RemU:
		if r.lo >= 0 && r.hi < c.Int {
			return x
		}
		if powerOfTwo && unsigned {
			return fo.with(ir.And, x, c.Int-1)
		}
	}
	return nil
}

var (
	// x op c is x for the neutral c, and c for the absorbing one. All ones is also true.
	neutralOperand = map[ir.Op]int64{
		ir.Add: 0, ir.Mul: 1, ir.DivS: 1, ir.DivU: 1, ir.And: -1, ir.Or: 0, ir.Xor: 0,
		ir.Shl: 0, ir.ShrS: 0, ir.ShrU: 0, ir.MinU: -1, ir.MaxU: 0,
	}
	absorbingOperand = map[ir.Op]int64{ir.Mul: 0, ir.MulHiU: 0, ir.And: 0, ir.Or: -1, ir.MinU: 0, ir.MaxU: -1}

	associative = map[ir.Op]bool{
		ir.Add: true, ir.Mul: true, ir.And: true, ir.Or: true, ir.Xor: true,
		ir.MinS: true, ir.MinU: true, ir.MaxS: true, ir.MaxU: true,
	}
)

// conversion folds a conversion to t of x, which may itself be one.
func (fo *folder) conversion(op ir.Op, t ir.Type, x *ir.Value) *ir.Value {
	if len(x.Args) != 1 {
		return nil
	}
	inner := x.Args[0]
	extended := x.Op == ir.SExt || x.Op == ir.ZExt
	switch {
	case op == ir.Bitcast:
		if x.Op == ir.Bitcast && inner.Type == t {
			return inner
		}
	case op == ir.SToF || op == ir.UToF:
		if inner.Type == ir.I32 && (x.Op == ir.ZExt || x.Op == ir.SExt && op == ir.SToF) {
			return fo.emit(pick(x.Op == ir.ZExt, ir.UToF, ir.SToF), t, inner)
		}
	case op == ir.Trunc && (extended || x.Op == ir.Trunc):
		return fo.resize(inner, t, x.Op)
	case extended && (op == ir.SExt || x.Op == ir.ZExt):
		return fo.emit(x.Op, t, inner)
	case x.Op == ir.Trunc && op == ir.SExt && fo.ranges.of(inner).within(whole(x.Type)),
		x.Op == ir.Trunc && op == ir.ZExt && fo.ranges.of(inner).within(zeroExtended(x.Type)):
		return fo.resize(inner, t, op)
	}
	return nil
}

// resize converts x to t, by extension if that is wider.
func (fo *folder) resize(x *ir.Value, t ir.Type, extension ir.Op) *ir.Value {
	if x.Type == t {
		return x
	}
	return fo.emit(pick(x.Type.Size() > t.Size(), ir.Trunc, extension), t, x)
}

func pick[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}
