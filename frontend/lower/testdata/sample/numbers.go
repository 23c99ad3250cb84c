package sample

import (
	"math"
	"math/bits"
	"math/cmplx"
)

func arithmetic[T integer](s *State) {
	a, b := T(s.A), T(s.B)
	put(s, a+b, a-b, a*b, a&b, a|b, a^b, a&^b, -a, ^a, min(a, b), max(a, b, 7), a/7, a%7)
	putBool(s, a == b, a != b, a < b, a <= b, a > b, a >= b)
	put(s, int64(int8(a)), int64(uint8(a)), int64(int16(a)), int64(uint16(a)), int64(int32(a)), int64(uint32(a)))
	putFloat(s, float32(a))
	putFloat(s, float64(a))
}

func Integers(s *State) {
	arithmetic[int8](s)
	arithmetic[uint8](s)
	arithmetic[int16](s)
	arithmetic[uint16](s)
	arithmetic[int32](s)
	arithmetic[uint32](s)
	arithmetic[int](s)
	arithmetic[uintptr](s)
}

func divide[T integer](s *State) {
	put(s, T(s.A)/T(s.B))
	put(s, T(s.A)%T(s.C))
}

func Divisions(s *State) {
	put(s, s.A/-1, s.A%-1, int64(int8(s.A)/-1), int64(uint8(s.A)/255))
	divide[int64](s)
	divide[uint64](s)
	divide[int32](s)
	divide[uint32](s)
	divide[int16](s)
	divide[int8](s)
	divide[uint8](s)
}

func shift[C integer](s *State) {
	n := C(s.B)
	put(s, int8(s.A)<<n, int8(s.A)>>n)
	put(s, uint16(s.A)<<n, uint16(s.A)>>n)
	put(s, int32(s.A)<<n, int32(s.A)>>n)
	put(s, uint64(s.A)<<n, uint64(s.A)>>n, 1<<n)
	put(s, s.A>>n)
}

func Shifts(s *State) {
	put(s, s.A<<63, s.A<<64, s.A>>64, s.A>>1000, int64(uint8(s.A)>>8), int64(int8(s.A)>>256))
	shift[uint8](s)
	shift[uint64](s)
	shift[int64](s)
	shift[int8](s)
}

func floats[T float](s *State) {
	x, y := T(s.X), T(s.Y)
	putFloat(s, x+y, x-y, x*y, x/y, -x, min(x, y), max(x, y), min(x, y, T(s.Z)))
	putFloat(s, min(x, 0), max(x, 0), min(1, x), max(-1, x))
	putBool(s, x == y, x != y, x < y, x <= y, x > y, x >= y, !(x < y))
}

func Floats(s *State) {
	floats[float32](s)
	floats[float64](s)
}

func truncate[T integer, F float](s *State, x F, low, high float64) {
	if float64(x) > low && float64(x) < high {
		put(s, T(x))
	}
}

func truncations[F float](s *State, x F) {
	truncate[int8](s, x, -129, 128)
	truncate[uint8](s, x, -1, 256)
	truncate[int16](s, x, -1<<15-1, 1<<15)
	truncate[uint16](s, x, -1, 1<<16)
	truncate[int32](s, x, -1<<31-1, 1<<31)
	truncate[uint32](s, x, -1, 1<<32)
	truncate[int64](s, x, -1<<63, 1<<63)
	truncate[uint64](s, x, -1, 1<<64)
}

func Conversions(s *State) {
	truncations(s, s.X)
	truncations(s, float32(s.X))
	truncations(s, float64(uint64(s.A)))
	truncations(s, float32(uint32(s.A)))
}

func Complexes(s *State) {
	p, q := complex(s.X, s.Y), complex(s.Z, s.W)
	putComplex(s, p+q, p-q, p*q, p/q, -p, p*2i, cmplx.Conj(p))
	u, v := complex64(p), complex64(q)
	putComplex(s, complex128(u+v), complex128(u-v), complex128(u*v), complex128(u/v))
	putBool(s, p == q, u != v, p == 0)
}

func Constants(s *State) {
	putFloat(s, 0.1, 1e23, math.MaxFloat64, math.SmallestNonzeroFloat64, -1e-400, 'a')
	putFloat[float32](s, 0.1, 16777217, 1.00000005960464478, math.MaxFloat32, -1e-60)
	put[int64](s, math.MinInt64, math.MaxInt64, 1e3)
	put[uint64](s, math.MaxUint64, 1<<63)
	put[uint8](s, 255, 'z')
	putComplex(s, 1+0.1i, 3, complex128(complex64(0.1i)))
}

func Math(s *State) {
	x, y := s.X, s.Y
	fraction, exponent := math.Frexp(x)
	whole, part := math.Modf(x)
	sin, cos := math.Sincos(x)
	putFloat(s, math.Sqrt(x), math.Abs(x), math.Floor(x), math.Ceil(x), math.Trunc(x), math.Round(x), math.RoundToEven(x),
		math.FMA(x, y, s.Z), math.Max(x, y), math.Min(x, y), math.Dim(x, y), math.Nextafter(x, y), math.Cbrt(x),
		math.Sin(x), math.Cos(x), math.Tan(x), math.Asin(x), math.Atan2(x, y), sin, cos, fraction, whole, part,
		math.Ldexp(x, int(s.A%2000)), math.Pow10(int(s.A%400)), math.Mod(x, 1e300), math.Log1p(x), math.Expm1(x))
	put(s, exponent)
	if y == y {
		put(s, math.Float32bits(float32(y)))
		putFloat(s, math.Copysign(x, y))
	}
	putFloat(s, math.Float32frombits(uint32(s.A)))
}

// SpecialFunctions calls those that Go computes with assembly on amd64, so it keeps only the leading bits.
func SpecialFunctions(s *State) {
	if x := math.Abs(s.X); x > 1e-3 && x < 50 {
		lgamma, _ := math.Lgamma(x)
		for _, v := range [...]float64{
			math.Exp(x), math.Log(x), math.Hypot(x, 3), math.Pow(x, 1.25), math.Exp2(x), math.Tanh(x), math.Sinh(x),
			math.Erf(x), math.Gamma(x), lgamma, math.J0(x), math.Y1(x), math.Log10(x),
		} {
			putFloat(s, float32(v))
		}
	}
}

func Bits(s *State) {
	a, b := uint64(s.A), uint64(s.B)
	put(s, bits.OnesCount(uint(a)), bits.OnesCount8(uint8(a)), bits.OnesCount16(uint16(a)), bits.OnesCount32(uint32(a)),
		bits.Len(uint(a)), bits.Len8(uint8(a)), bits.Len16(uint16(a)), bits.Len32(uint32(a)), bits.Len64(a),
		bits.LeadingZeros8(uint8(a)), bits.LeadingZeros16(uint16(a)), bits.LeadingZeros32(uint32(a)), bits.LeadingZeros64(a),
		bits.TrailingZeros8(uint8(a)), bits.TrailingZeros16(uint16(a)), bits.TrailingZeros32(uint32(a)), bits.TrailingZeros64(a))
	high, low := bits.Mul64(a, b)
	sum, carry := bits.Add64(a, b, 1)
	put(s, high, low, sum, carry, bits.RotateLeft64(a, int(s.B)), bits.Reverse64(a), bits.ReverseBytes64(a))
	put(s, bits.Reverse8(uint8(a)), bits.RotateLeft8(uint8(a), -3))
}

func BitDivisions(s *State) {
	quotient, remainder := bits.Div64(uint64(s.A), uint64(s.B), uint64(s.C))
	put(s, quotient, remainder, bits.Rem64(uint64(s.B), uint64(s.A), uint64(s.D)))
	narrow, _ := bits.Div32(uint32(s.B), uint32(s.A), uint32(s.D))
	put(s, narrow)
}
