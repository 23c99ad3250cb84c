// Single loops whose inner loops go through group memory: over what all iterations share, over rows, and over columns.
package slabs

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"programs/same"
)

type charge struct{ x, y, q float32 }

//gokernel:parallel
func Potentials(charges []charge, out []float32) {
	for i := range charges {
		var sum float32
		for j := range charges {
			if j == i {
				continue
			}
			dx, dy := charges[j].x-charges[i].x, charges[j].y-charges[i].y
			sum += charges[j].q * (1 / float32(math.Sqrt(float64(dx*dx+dy*dy+1))))
		}
		out[i] = sum
	}
}

//gokernel:parallel fastmath
func RoughPotentials(charges []charge, out []float32) {
	for i, me := range charges {
		out[i] = -me.q
		for _, o := range charges {
			dx, dy := o.x-me.x, o.y-me.y
			out[i] += o.q / float32(math.Sqrt(float64(dx*dx+dy*dy+1)))
		}
	}
}

//gokernel:parallel
func Apply(rows, x, y []float32, columns []float64) {
	for i := range y {
		sum := y[i]
		for j, v := range rows[i*len(x):][:len(x)] {
			sum += v*x[j] - float32(columns[j*len(y)+i])
		}
		y[i] = sum
	}
}

// Gather may leave each sum in the row that it is still reading.
//
//gokernel:parallel
func Gather(rows, sums []float32, n, width int) {
	for i := range n {
		sums[i*width] = 1
		for j := range width - 1 {
			sums[i*width] += rows[i*width+j]
		}
	}
}

func random[T float32 | float64](rng *rand.Rand, skip, n int) []T {
	x := make([]T, skip+n)
	for i := range x {
		x[i] = T(rng.Float64())
	}
	return x[skip:]
}

// The length of a row is the same on every trip, but is computed from the counter.
//
//gokernel:parallel
func Weighted(a, weights, out []int32, rows, n int) {
	for i := range out {
		var sum int32
		for k := range rows {
			row := a[k*n : (k+1)*n]
			sum += a[k*n+i] * weights[len(row)-1]
		}
		out[i] = sum
	}
}

//gokernel:parallel
func Widened(a, out []int32, rows, n int) {
	for i := range out {
		sum, width := int32(0), 0
		for k := range rows {
			row := a[k*n : (k+1)*n]
			sum, width = sum+row[i], len(row)
		}
		out[i] = sum + int32(width)
	}
}

func checkRowLengths(t *testing.T) {
	const rows, n = 70, 130
	a, got, want := make([]int32, rows*n), make([]int32, n), make([]int32, n)
	for i := range a {
		a[i] = int32(i % 41)
	}
	Weighted(a, a, want, rows, n)
	same.OK(t, WeightedKernel(t.Context(), a, a, got, rows, n))
	same.Bits(t, got, want)
	Widened(a, want, rows, n)
	same.OK(t, WidenedKernel(t.Context(), a, got, rows, n))
	same.Bits(t, got, want)
}

func Check(t *testing.T) {
	checkRowLengths(t)
	rng := rand.New(rand.NewPCG(3, 4))
	for skip, size := range [][2]int{{128, 64}, {147, 75}} {
		n, width := size[0], size[1]
		charges := make([]charge, n)
		for i := range charges {
			charges[i] = charge{rng.Float32(), rng.Float32(), rng.Float32()}
		}
		got, rough, want := make([]float32, n), make([]float32, n), make([]float32, n)
		Potentials(charges, want)
		same.OK(t, PotentialsKernel(t.Context(), charges, got))
		same.Bits(t, got, want)
		same.OK(t, RoughPotentialsKernel(t.Context(), charges, rough))
		same.Near(t, rough, want, 1e-4)

		rows, x, columns := random[float32](rng, skip, n*width), random[float32](rng, skip, width), random[float64](rng, skip, n*width)
		want = slices.Clone(got)
		Apply(rows, x, want, columns)
		same.OK(t, ApplyKernel(t.Context(), rows, x, got, columns))
		same.Bits(t, got, want)

		got, want = slices.Clone(rows), slices.Clone(rows)
		same.OK(t, GatherKernel(t.Context(), rows, got, n, width))
		same.OK(t, GatherKernel(t.Context(), got, got[1:], n, width))
		Gather(rows, want, n, width)
		Gather(want, want[1:], n, width)
		same.Bits(t, got, want)
	}
}
