// The plainest loop, at sizes around every usual block boundary, and with an argument that is too short.
package saxpy

import (
	"slices"
	"testing"

	"programs/same"
)

//gokernel:parallel
func Saxpy(a float32, x, y []float32) {
	for i := range x {
		y[i] += a * x[i]
	}
}

func ramp(n int, step float32) []float32 {
	v := make([]float32, n)
	for i := range v {
		v[i] = step * float32(i%1013)
	}
	return v
}

func Check(t *testing.T) {
	for _, n := range []int{0, 1, 31, 32, 33, 255, 256, 257, 1025, 100_003} {
		x, got := ramp(n, 0.37), ramp(n+3, -1.1)
		want := slices.Clone(got)
		Saxpy(1.7, x, want)
		same.OK(t, SaxpyKernel(t.Context(), 1.7, x, got))
		same.Bits(t, got, want)
	}

	x, got, want := ramp(5000, 0.37), ramp(4000, 2), ramp(4000, 2)
	err := SaxpyKernel(t.Context(), 3, x, got)
	same.Panic(t, err, func() { Saxpy(3, x, want) })
	same.Bits(t, got, want)
}
