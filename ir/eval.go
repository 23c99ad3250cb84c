package ir

import (
	"math"
	"math/bits"
)

// Eval applies a pure operation to constants, held as in Value.Int. The result
// has type t, and from is the type of the first operand. It reports false for an
// undefined division, and for an operation whose operands do not decide it.
//
// Where the IR allows any value (a long shift, a float that its integer cannot
// hold, the bits of a NaN), Eval picks the same one on every host.
func Eval(op Op, t, from Type, args ...int64) (int64, bool) {
	var a [3]int64
	copy(a[:], args)
	var result int64
	ok := true
	switch {
	case op == Copy || op == Bitcast || op == Trunc || op == SExt:
		result = a[0]
	case op == Select && a[0] != 0:
		result = a[1]
	case op == Select:
		result = a[2]
	case from.IsFloat():
		result, ok = evalFloat(op, t, from, a[0], a[1], a[2])
	default:
		result, ok = evalInt(op, t, from, a[0], a[1])
	}
	return t.Wrap(result), ok
}

func evalInt(op Op, t, from Type, x, y int64) (int64, bool) {
	ux, uy := from.Unsigned(x), from.Unsigned(y)
	width := from.Bits()
	count := uy & uint64(width-1)
	if op.Is(Partial) && (y == 0 || (op == DivS || op == RemS) && y == -1 && x == -1<<(width-1)) {
		return 0, false
	}
	var r int64
	switch op {
	case Add, Offset:
		r = x + y
	case Sub:
		r = x - y
	case Mul:
		r = x * y
	case MulHiU:
		hi, _ := bits.Mul64(ux<<(64-width), uy)
		r = int64(hi)
	case DivS:
		r = x / y
	case DivU:
		r = int64(ux / uy)
	case RemS:
		r = x % y
	case RemU:
		r = int64(ux % uy)
	case And:
		r = x & y
	case Or:
		r = x | y
	case Xor:
		r = x ^ y
	case Shl:
		r = x << count
	case ShrS:
		r = x >> count
	case ShrU:
		r = int64(ux >> count)
	case MinS:
		r = min(x, y)
	case MinU:
		r = int64(min(ux, uy))
	case MaxS:
		r = max(x, y)
	case MaxU:
		r = int64(max(ux, uy))
	case PopCount:
		r = int64(bits.OnesCount64(ux))
	case LeadingZeros:
		r = width - int64(bits.Len64(ux))
	case Not:
		r = x ^ 1
	case Eq:
		r = truth(x == y)
	case Ne:
		r = truth(x != y)
	case LtS:
		r = truth(x < y)
	case LeS:
		r = truth(x <= y)
	case LtU:
		r = truth(ux < uy)
	case LeU:
		r = truth(ux <= uy)
	case ZExt:
		r = int64(ux)
	case SToF:
		r = intToFloat(t, x)
	case UToF:
		r = intToFloat(t, ux)
	default:
		return 0, false
	}
	return r, true
}

// evalFloat works in float64, which is wide enough that rounding a second time,
// to float32, changes no sum, product, quotient or root.
func evalFloat(op Op, t, from Type, a, b, c int64) (int64, bool) {
	x, y, z := from.float(a), from.float(b), from.float(c)
	sign := int64(-1) << (from.Bits() - 1)
	var r float64
	switch op {
	case FNeg:
		return a ^ sign, true
	case FAbs:
		return a &^ sign, true
	case FEq:
		return truth(x == y), true
	case FNe:
		return truth(x != y), true
	case FLt:
		return truth(x < y), true
	case FLe:
		return truth(x <= y), true
	case FToS, FToU:
		return floatToInt(t, x, op == FToS), true
	case FAdd:
		r = x + y
	case FSub:
		r = x - y
	case FMul:
		r = x * y
	case FDiv:
		r = x / y
	case FSqrt:
		r = math.Sqrt(x)
	case FInvSqrt:
		r = 1 / math.Sqrt(x)
	case FMA:
		if r = math.FMA(x, y, z); t == F32 {
			r = sumToOdd(float64(x*y), z)
		}
	case FFloor:
		r = math.Floor(x)
	case FCeil:
		r = math.Ceil(x)
	case FTrunc:
		r = math.Trunc(x)
	case FRoundEven:
		r = math.RoundToEven(x)
	case FConvert:
		r = x
	default:
		return 0, false
	}
	if math.IsNaN(r) {
		r = math.NaN()
	}
	return t.floatBits(r), true
}

// sumToOdd is x+y, with its last bit set if it is inexact. Rounding that to
// float32 gives what rounding the exact sum would.
func sumToOdd(x, y float64) float64 {
	sum := x + y
	part := sum - x
	lost := (x - (sum - part)) + (y - part)
	if lost == 0 || math.IsNaN(lost) || math.Float64bits(sum)&1 == 1 {
		return sum
	}
	return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
}

func intToFloat[T int64 | uint64](t Type, x T) int64 {
	if t == F32 {
		return int64(math.Float32bits(float32(x)))
	}
	return int64(math.Float64bits(float64(x)))
}

// floatToInt gives the least signed integer for what t cannot hold.
func floatToInt(t Type, x float64, signed bool) int64 {
	half := math.Ldexp(1, int(t.Bits()-1))
	switch x = math.Trunc(x); {
	case -half <= x && x < half:
		return int64(x)
	case !signed && 0 < x && x < 2*half:
		return int64(uint64(x))
	}
	return -1 << (t.Bits() - 1)
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
