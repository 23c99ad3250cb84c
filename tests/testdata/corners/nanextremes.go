// Each way of writing an extreme keeps its own treatment of NaN, infinity and signed zero:
// min and max pass a NaN on, math.Max lets +Inf beat it, and a comparison skips it.
package nanextremes // large

import (
	"math"
	"slices"
	"testing"

	"programs/same"
)

//gokernel:parallel
func Pairs(x []float64, out [][6]float64) {
	for i := range out {
		a, b := x[i/len(x)], x[i%len(x)]
		c, d := float32(a), float32(b)
		out[i] = [6]float64{min(a, b), max(a, b), math.Min(a, b), math.Max(a, b), float64(min(c, d)), float64(max(c, d))}
	}
}

//gokernel:reduce
func Extremes(x []float64, start float64) ([3]float64, int) {
	low, high, best, at := start, start, start, -1
	for i, v := range x {
		low = min(low, v)
		high = math.Max(high, v)
		if v < best {
			best, at = v, i
		}
	}
	return [3]float64{low, high, best}, at
}

func Check(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	odd := []float64{nan, inf, -inf, 0, math.Copysign(0, -1), 2.5, -2.5}
	got, want := make([][6]float64, 49), make([][6]float64, 49)
	Pairs(odd, want)
	same.OK(t, PairsKernel(t.Context(), odd, got))
	same.Bits(t, got, want)

	const n = 5003
	plain := make([]float64, n)
	for i := range plain {
		plain[i] = float64((i + 400) * 31 % 1009)
	}
	inputs := [][]float64{plain, slices.Repeat([]float64{nan}, n), slices.Repeat(odd, 300)}
	for _, hole := range []int{0, 256, 608, n - 1} {
		x := slices.Clone(plain)
		x[hole] = nan
		inputs = append(inputs, x)
	}
	for _, x := range inputs {
		for _, start := range []float64{500, inf, nan} {
			want, wantAt := Extremes(x, start)
			got, at, err := ExtremesKernel(t.Context(), x, start)
			same.OK(t, err)
			same.Near(t, got, want, 1e-15)
			same.Bits(t, at, wantAt)
		}
	}
}
