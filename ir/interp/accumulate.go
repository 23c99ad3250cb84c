package interp

import (
	"math"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

var floatExtremes = map[plan.Operator]func(x, y float64) float64{
	plan.BinFloatMin: func(x, y float64) float64 { return min(x, y) },
	plan.BinFloatMax: func(x, y float64) float64 { return max(x, y) },
	plan.BinMathMin:  math.Min,
	plan.BinMathMax:  math.Max,

	plan.BinLess:         func(x, y float64) float64 { return replaceIf(y < x, x, y) },
	plan.BinLessEqual:    func(x, y float64) float64 { return replaceIf(y <= x, x, y) },
	plan.BinGreater:      func(x, y float64) float64 { return replaceIf(y > x, x, y) },
	plan.BinGreaterEqual: func(x, y float64) float64 { return replaceIf(y >= x, x, y) },
}

func replaceIf(passes bool, bin, term float64) float64 {
	if passes {
		return term
	}
	return bin
}

func (m *memory) accumulate(operator plan.Operator, t ir.Type, addr, term int64) {
	m.store(t, addr, apply(operator, t, m.load(t, addr), term))
}

func apply(operator plan.Operator, t ir.Type, x, y int64) int64 {
	switch extreme := floatExtremes[operator]; {
	case extreme == nil:
		bits, _ := ir.Eval(ir.OperatorOp(operator), t, t, x, y)
		return bits
	case t == ir.F32:
		widen := func(bits int64) float64 { return float64(math.Float32frombits(uint32(bits))) }
		return int64(math.Float32bits(float32(extreme(widen(x), widen(y)))))
	default:
		return int64(math.Float64bits(extreme(math.Float64frombits(uint64(x)), math.Float64frombits(uint64(y)))))
	}
}
