package lower

import (
	"math"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// An intrinsic expands a call in place, from the leaves of its operands to
// those of its results.
type intrinsic func(f *function, args value) value

// intrinsics are the functions that devices have instructions for. An entry of
// math/bits that ends in N stands for every width.
var intrinsics = map[string]intrinsic{
	"math.Abs":             operation(ir.FAbs),
	"math.Ceil":            operation(ir.FCeil),
	"math.FMA":             operation(ir.FMA),
	"math.Floor":           operation(ir.FFloor),
	"math.RoundToEven":     operation(ir.FRoundEven),
	"math.Sqrt":            operation(ir.FSqrt),
	"math.Trunc":           operation(ir.FTrunc),
	"math.Float32bits":     bitcast(ir.I32),
	"math.Float32frombits": bitcast(ir.F32),
	"math.Float64bits":     bitcast(ir.I64),
	"math.Float64frombits": bitcast(ir.F64),
	"math.Max":             extremeOrInfinity(+1),
	"math.Min":             extremeOrInfinity(-1),

	"math/bits.LeadingZerosN":  bitCount(leadingZeros),
	"math/bits.LenN":           bitCount(bitLength),
	"math/bits.OnesCountN":     bitCount(onesCount),
	"math/bits.TrailingZerosN": bitCount(trailingZeros),
	"math/bits.Mul64":          fullProduct,

	"internal/strconv.float32bits":     bitcast(ir.I32),
	"internal/strconv.float32frombits": bitcast(ir.F32),
	"internal/strconv.float64bits":     bitcast(ir.I64),
	"internal/strconv.float64frombits": bitcast(ir.F64),

	noEscape: func(_ *function, args value) value { return args },
}

func intrinsicFor(fn *ssa.Function) intrinsic {
	name := fn.String()
	if exact := intrinsics[name]; exact != nil {
		return exact
	}
	if a, ok := atomicFuncs()[name]; ok {
		return a.expand
	}
	return intrinsics[strings.TrimRight(name, "0123456789")+"N"]
}

func operation(op ir.Op) intrinsic {
	return func(f *function, args value) value { return value{f.Op(op, args...)} }
}

func bitcast(to ir.Type) intrinsic {
	return func(f *function, args value) value { return value{f.Emit(ir.Bitcast, to, args[0])} }
}

// extremeOrInfinity is the built-in max or min, except that the infinity of the given sign beats NaN.
func extremeOrInfinity(sign int) intrinsic {
	return func(f *function, args value) value {
		x, y, infinity := args[0], args[1], f.out.Float(ir.F64, math.Inf(sign))
		infinite := f.Op(ir.Or, f.Op(ir.FEq, x, infinity), f.Op(ir.FEq, y, infinity))
		return value{f.Op(ir.Select, infinite, infinity, f.floatExtreme(sign > 0, x, y))}
	}
}

func fullProduct(f *function, args value) value {
	return value{f.Op(ir.MulHiU, args[0], args[1]), f.Op(ir.Mul, args[0], args[1])}
}

// bitCount makes an int of what count finds in an integer of any width.
func bitCount(count func(*function, *ir.Value) *ir.Value) intrinsic {
	return func(f *function, args value) value { return value{f.Resize(count(f, args[0]), ir.I64, false)} }
}

func onesCount(f *function, x *ir.Value) *ir.Value { return f.Op(ir.PopCount, f.word(x, false)) }

func trailingZeros(f *function, x *ir.Value) *ir.Value {
	return onesCount(f, f.Op(ir.And, f.with(ir.Xor, x, -1), f.with(ir.Sub, x, 1)))
}

func leadingZeros(f *function, x *ir.Value) *ir.Value {
	word := f.word(x, false)
	return f.with(ir.Sub, f.Op(ir.LeadingZeros, word), word.Type.Bits()-x.Type.Bits())
}

func bitLength(f *function, x *ir.Value) *ir.Value {
	zeros := leadingZeros(f, x)
	return f.Op(ir.Sub, f.like(zeros, x.Type.Bits()), zeros)
}
