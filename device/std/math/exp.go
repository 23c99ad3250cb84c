package math

import "math"

const (
	// ln2Hi has 21 bits, so its product with any exponent is exact.
	ln2Hi = 0x1.62e43p-1
	ln2Lo = math.Ln2 - ln2Hi

	fractionBits = 52
	exponentBias = 1023
	infinityBits = 0x7FF << fractionBits
)

// Exp returns e**x, to within 1 ulp.
func Exp(x float64) float64 {
	k, n := nearestMultipleOfLn2(x)
	p := expNearZero(math.FMA(k, -ln2Lo, math.FMA(k, -ln2Hi, x)))
	if math.Abs(x) <= 708 { // the result is normal
		return math.Float64frombits(math.Float64bits(p) + uint64(n)<<fractionBits)
	}
	// Two factors reach the exponents that one cannot, and only the second product rounds.
	y := p * powerOfTwo(n>>1) * powerOfTwo(n-n>>1)
	if x > 710 {
		y = math.Float64frombits(infinityBits)
	}
	if x < -746 {
		y = 0
	}
	return y
}

// nearestMultipleOfLn2 rounds x/ln 2 to an integer, which it gives in both types.
// Adding 1.5·2**52 leaves that integer in the low bits, faster than a GPU converts.
func nearestMultipleOfLn2(x float64) (float64, int32) {
	const shifter = 0x1.8p52
	shifted := math.FMA(x, math.Log2E, shifter)
	return shifted - shifter, int32(math.Float64bits(shifted))
}

// expNearZero is e**r for |r| <= 0.3469, a little over ln 2 / 2. The fit is good to 2**-57.
func expNearZero(r float64) float64 {
	p := 0x1.ad7eep-26
	p = math.FMA(p, r, 0x1.28adep-22)
	p = math.FMA(p, r, 0x1.71df2p-19)
	p = math.FMA(p, r, 0x1.a0199984a1b7cp-16)
	p = math.FMA(p, r, 0x1.a01a01304353fp-13)
	p = math.FMA(p, r, 0x1.6c16c1846a752p-10)
	p = math.FMA(p, r, 0x1.1111111125b67p-7)
	p = math.FMA(p, r, 0x1.55555555506cp-5)
	p = math.FMA(p, r, 0x1.5555555555507p-3)
	p = math.FMA(p, r, 0x1.000000000000ap-1)
	p = math.FMA(p, r, 1)
	return math.FMA(p, r, 1)
}

// powerOfTwo is 2**n for -1022 <= n <= 1023.
func powerOfTwo(n int32) float64 {
	return math.Float64frombits(uint64(n+exponentBias) << fractionBits)
}
