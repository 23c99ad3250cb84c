package math

import "math"

// PowOfMinusZero is math.Pow for x = -0 and a y that is finite and not zero.
func PowOfMinusZero(x, y float64) float64 {
	if odd := math.Trunc(y) == y && math.Trunc(y/2) != y/2; !odd {
		x = 0
	}
	if y < 0 {
		return 1 / x
	}
	return x
}
