package math

import "math"

// ComplexDivide is n / m, with the bits that Go's runtime gives: Smith's
// method, and the infinities and zeros of C99's annex G where that yields NaN.
// The conversions around products forbid fusing them.
func ComplexDivide(n, m complex128) complex128 {
	a, b, c, d := real(n), imag(n), real(m), imag(m)
	var re, im float64
	if math.Abs(c) >= math.Abs(d) {
		slope := d / c
		scale := c + float64(slope*d)
		re, im = (a+float64(b*slope))/scale, (b-float64(a*slope))/scale
	} else {
		slope := c / d
		scale := d + float64(slope*c)
		re, im = (float64(a*slope)+b)/scale, (float64(b*slope)-a)/scale
	}
	if !math.IsNaN(re) || !math.IsNaN(im) {
		return complex(re, im)
	}

	var size float64
	switch {
	case m == 0:
		size = math.Copysign(math.Inf(1), c)
		return complex(size*a, size*b)
	case hasInfinitePart(n) && hasFiniteParts(m):
		size, a, b = math.Inf(1), unitIfInfinite(a), unitIfInfinite(b)
	case hasInfinitePart(m) && hasFiniteParts(n):
		size, c, d = 0, unitIfInfinite(c), unitIfInfinite(d)
	default:
		return complex(re, im)
	}
	return complex(size*(a*c+b*d), size*(b*c-a*d)) // these products are exact
}

func hasInfinitePart(z complex128) bool { return math.IsInf(real(z), 0) || math.IsInf(imag(z), 0) }

func hasFiniteParts(z complex128) bool {
	return math.Abs(real(z)) <= math.MaxFloat64 && math.Abs(imag(z)) <= math.MaxFloat64
}

// unitIfInfinite is 1 for an infinity and otherwise 0, with the sign of x.
func unitIfInfinite(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Copysign(1, x)
	}
	return math.Copysign(0, x)
}
