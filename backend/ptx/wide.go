package ptx

import (
	"math"
	"strconv"

	"github.com/gokernel/gokernel/ir"
)

// A wideProduct is an I64 product of two 32-bit factors. The assembler makes one
// instruction of it and the addition that follows, which is how most addresses
// are computed, but it does not find all such products by itself.
type wideProduct struct {
	signed   bool
	factors  []*ir.Value // before their extension
	constant int64       // the second factor, if factors has only one
}

func asWideProduct(v *ir.Value) (w wideProduct, ok bool) {
	if v.Type != ir.I64 || v.Op != ir.Mul && v.Op != ir.Shl {
		return w, false
	}
	x, y := v.Args[0], v.Args[1]
	if x.Op != ir.SExt && x.Op != ir.ZExt {
		return w, false
	}
	w = wideProduct{signed: x.Op == ir.SExt, factors: []*ir.Value{x.Args[0]}, constant: y.Int}
	switch {
	case y.Op != ir.Const:
		w.factors = append(w.factors, y.Args...)
		return w, v.Op == ir.Mul && y.Op == x.Op
	case v.Op == ir.Shl:
		w.constant = 1 << uint64(y.Int)
	}
	if w.signed {
		return w, math.MinInt32 <= w.constant && w.constant <= math.MaxInt32
	}
	return w, 0 <= w.constant && w.constant <= math.MaxUint32
}

func (p *printer) wideProduct(v *ir.Value, w wideProduct) {
	opcode, operand := "mul.wide.u32", p.operand
	if w.signed {
		opcode, operand = "mul.wide.s32", p.signed
	}
	x, y := operand(w.factors[0]), strconv.FormatInt(w.constant, 10)
	if len(w.factors) == 2 {
		y = operand(w.factors[1])
	}
	p.set(v, opcode, x, y)
}
