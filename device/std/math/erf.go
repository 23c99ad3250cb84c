package math

import "math"

// Erf returns the error function of x, to within 1.5 ulp.
func Erf(x float64) float64 {
	if a := math.Abs(x); a >= 1 {
		y := math.FMA(raisedErfc(a), -lower, 1)
		return math.Float64frombits(math.Float64bits(y) | math.Float64bits(x)&signBit)
	}
	// erf x = x + xP(x²). The fit is good to 2**-56.
	z := x * x
	p := 0x1.05798p-34
	p = math.FMA(p, z, -0x1.386abp-30)
	p = math.FMA(p, z, 0x1.f7a41p-27)
	p = math.FMA(p, z, -0x1.5f1d3p-23)
	p = math.FMA(p, z, 0x1.b9defp-20)
	p = math.FMA(p, z, -0x1.f4d1df7319df6p-17)
	p = math.FMA(p, z, 0x1.f9a321bfcc6cbp-14)
	p = math.FMA(p, z, -0x1.c02db3dd4341ep-11)
	p = math.FMA(p, z, 0x1.565bcd0dfc5f7p-8)
	p = math.FMA(p, z, -0x1.b82ce3128a03ep-6)
	p = math.FMA(p, z, 0x1.ce2f21a042e18p-4)
	p = math.FMA(p, z, -0x1.812746b0379fp-2)
	p = math.FMA(p, z, 0x1.06eba8214db69p-3)
	return math.FMA(p, x, x)
}

// Erfc returns the complementary error function of x, to within 4 ulp.
func Erfc(x float64) float64 {
	factor, offset := lower, 0.0
	if int64(math.Float64bits(x)) < 0 {
		factor, offset = -lower, 2
	}
	return math.FMA(raisedErfc(math.Abs(x)), factor, offset)
}

// raisedErfc's result is 2**raise times too large, which keeps it normal.
// Multiplying by lower then rounds a subnormal once.
const (
	raise = 128
	lower = 1.0 / (1 << raise)
)

// raisedErfc is 2**raise erfc(a), for a >= 0 or NaN.
func raisedErfc(a float64) float64 {
	if a > 27.25 { // where erfc has just come to round to zero
		a = 27.25
	}

	// e**(-a²) is 2**n e**r. Rounding a² would cost hundreds of ulp, so it is reduced inside an FMA.
	k, n := nearestMultipleOfLn2(-a * a)
	r := math.FMA(k, -ln2Lo, math.FMA(-a, a, k*-ln2Hi))

	// erfc a = e**(-a²) / (1 + a(√π - S(a)/Q(a))), with a fit that is good to 2**-56.
	// The quotient is a minor term for every a, so little of its rounding error comes through.
	s := 0x1.0edccp-16
	s = math.FMA(s, a, 0x1.60b795c3e6be4p-12)
	s = math.FMA(s, a, 0x1.c19edbaf2486fp-9)
	s = math.FMA(s, a, 0x1.6bae5555e903ep-6)
	s = math.FMA(s, a, 0x1.98cd4013f6da6p-4)
	s = math.FMA(s, a, 0x1.4a475d82698b5p-2)
	s = math.FMA(s, a, 0x1.7fdd666b5272ap-1)
	s = math.FMA(s, a, 0x1.36d192a9393a4p+0)
	s = math.FMA(s, a, 0x1.414c4250bf8bcp+0)
	s = math.FMA(s, a, 0x1.49c4282e4a808p-1)
	q := 0x1.0edccp-16
	q = math.FMA(q, a, 0x1.6fb85p-12)
	q = math.FMA(q, a, 0x1.ea5b2p-9)
	q = math.FMA(q, a, 0x1.a1c4746c7e06ep-6)
	q = math.FMA(q, a, 0x1.f4168481b5e0fp-4)
	q = math.FMA(q, a, 0x1.b5b7db16d2bb4p-2)
	q = math.FMA(q, a, 0x1.1b536ab724a08p+0)
	q = math.FMA(q, a, 0x1.0c261134d1838p+1)
	q = math.FMA(q, a, 0x1.64aad2894d3e6p+1)
	q = math.FMA(q, a, 0x1.2fba67536acbcp+1)
	q = math.FMA(q, a, 1)
	ratio := q / math.FMA(a, math.FMA(q, math.SqrtPi, -s), q)
	return expNearZero(r) * ratio * powerOfTwo(n+raise)
}
