package math

import "math"

const (
	leastNormalBits = 1 << fractionBits
	nanBits         = infinityBits | 1<<(fractionBits-1)
	signBit         = 1 << 63
)

// Log returns the natural logarithm of x, to within 1 ulp.
func Log(x float64) float64 {
	bits := math.Float64bits(x)
	if highWord(bits)-leastNormalBits>>32 >= (infinityBits-leastNormalBits)>>32 { // not positive, normal and finite
		if bits-1 >= leastNormalBits { // nor subnormal
			return logAtEdge(x)
		}
		// Normalise, and let the exponent go below zero: what follows reads it with a sign.
		bits = math.Float64bits(x*0x1p52) - 52<<fractionBits
	}

	// x is 2**n (1+f), where 1+f lies between √½ and √2.
	const rootHalfHighWord = 0x3FE6A09E
	n := int32(highWord(bits)-rootHalfHighWord) >> (fractionBits - 32)
	f := math.Float64frombits(bits-uint64(n)<<fractionBits) - 1

	// With s = f/(2+f), ln(1+f) = 2 atanh s = 2s + s³P(s²). Since 2s = f - sf,
	// that is f less a small correction, and the error of s reaches only the latter.
	s := f / (2 + f)
	z := s * s
	p := 0x1.2f05bp-3 // the fit is good to 2**-59
	p = math.FMA(p, z, 0x1.39a1bp-3)
	p = math.FMA(p, z, 0x1.74664p-3)
	p = math.FMA(p, z, 0x1.c71c51fc0da26p-3)
	p = math.FMA(p, z, 0x1.24924942156d2p-2)
	p = math.FMA(p, z, 0x1.999999997f88ap-2)
	p = math.FMA(p, z, 0x1.5555555555594p-1)
	k := float64(n)
	return math.FMA(k, ln2Hi, f+math.FMA(s, math.FMA(z, p, -f), k*ln2Lo))
}

// logAtEdge is the logarithm of zero, a negative number, infinity or NaN.
func logAtEdge(x float64) float64 {
	y := x
	if x < 0 {
		y = math.Float64frombits(nanBits)
	}
	if x == 0 {
		y = math.Float64frombits(signBit | infinityBits)
	}
	return y
}

// highWord holds a float64's sign and exponent. A GPU works on it in one instruction, and on all the bits in two.
func highWord(bits uint64) uint32 { return uint32(bits >> 32) }
