package math

import (
	"math"
	"testing"
)

func TestPowOfMinusZero(t *testing.T) {
	zero := math.Copysign(0, -1)
	for _, size := range []float64{5e-324, 0.5, 1, 2, 2.5, 3, 1<<53 - 1, 1 << 53, math.MaxFloat64} {
		for _, y := range []float64{size, -size} {
			if got, want := PowOfMinusZero(zero, y), math.Pow(zero, y); math.Float64bits(got) != math.Float64bits(want) {
				t.Errorf("PowOfMinusZero(-0, %g) = %g, want %g", y, got, want)
			}
		}
	}
}
