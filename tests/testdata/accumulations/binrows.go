// Gradients and other loops along the rows of a matrix, whose widths and starts
// leave every remainder by a vector. The numbers are small and whole, so sums are exact.
package binrows

import (
	"math/rand/v2"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Gradient(x, y, w, grad []float32) (loss float32) {
	d := len(w)
	for i := range y {
		e := -y[i]
		for j := range d {
			e += w[j] * x[i*d+j]
		}
		for j := 0; j < d; j++ {
			grad[j] += e * x[i*d+j]
		}
		loss += max(e, -e)
	}
	return loss
}

//gokernel:reduce
func Moments(a, b []float64, d int, class []uint8, sums [][]float64) {
	for i, k := range class {
		other := b[i*d:][:d]
		for j, v := range a[i*d : (i+1)*d] {
			if v != 0 {
				sums[k][j] += v * other[j]
			}
		}
	}
}

//gokernel:parallel
func Hashes(x []uint32, starts []int, out []uint32) {
	for i := range out {
		var h uint32
		for _, v := range x[starts[i]:starts[i+1]] {
			h = h*31 + v
		}
		out[i] = h
	}
}

func whole[T float32 | float64 | uint32 | uint8](r *rand.Rand, n, below int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(r.IntN(below))
	}
	return x
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	const n = 261
	for _, d := range []int{0, 1, 4, 16, 23, 37} {
		x, y, w := whole[float32](r, n*d+1, 4)[d%2:], whole[float32](r, n, 9), whole[float32](r, d, 3)
		got := whole[float32](r, d, 100)
		want := append([]float32{}, got...)
		loss, err := GradientKernel(t.Context(), x, y, w, got)
		same.OK(t, err)
		same.Bits(t, loss, Gradient(x, y, w, want))
		same.Bits(t, got, want)

		a, b, class := whole[float64](r, n*d, 4), whole[float64](r, n*d+1, 9)[d%2:], whole[uint8](r, n, 3)
		rows := func() [][]float64 { return [][]float64{make([]float64, d), make([]float64, d), make([]float64, d)} }
		gotSums, wantSums := rows(), rows()
		Moments(a, b, d, class, wantSums)
		same.OK(t, MomentsKernel(t.Context(), a, b, d, class, gotSums))
		same.Bits(t, gotSums, wantSums)
	}

	starts := []int{0}
	for length := range 70 {
		starts = append(starts, starts[length]+length)
	}
	x, got, want := whole[uint32](r, starts[70], 1<<30), make([]uint32, 70), make([]uint32, 70)
	Hashes(x, starts, want)
	same.OK(t, HashesKernel(t.Context(), x, starts, got))
	same.Bits(t, got, want)
}
