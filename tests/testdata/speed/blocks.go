// Nests whose inner loops go through group memory: tiles and slabs that are whole and cut short, at any alignment.
package blocks

import (
	"math/rand/v2"
	"slices"
	"testing"

	"programs/same"
)

//gokernel:parallel dims=2
func Multiply(a, b, c []float32, m, n, depth int) {
	for i := range m {
		for j := range n {
			var sum float32
			for k := range depth {
				sum += a[i*depth+k] * b[k*n+j]
			}
			c[i*n+j] += sum
		}
	}
}

// Closest has two things to carry, a narrow operand, one that all share, and a branch.
//
//gokernel:parallel dims=2
func Closest(a []int8, b []float64, weights []float32, where []int32, m, n, depth int) {
	for i := m - 1; i >= 0; i-- {
		for j := range n {
			best, at := 0.5, -1
			for k, v := range b[j*depth : (j+1)*depth] {
				if d := float64(a[k*m+i])*v + float64(weights[k]); d < best {
					best, at = d, k
				}
			}
			where[i*n+j] = int32(at + i)
		}
	}
}

// InPlace accumulates in memory, and only in one of its modes.
//
//gokernel:parallel dims=2
func InPlace(a, b, c []int64, m, n, depth, mode int) {
	for i := range m {
		for j := range n {
			if mode == 0 {
				c[i*n+j]--
				continue
			}
			c[i*n+j] *= 3
			for k := 1; k < depth; k++ {
				c[i*n+j] += a[i*depth+k] ^ b[k*n+j]
			}
		}
	}
}

func random[T int8 | int32 | int64 | float32 | float64](rng *rand.Rand, skip, n int) []T {
	x := make([]T, skip+n)
	for i := range x {
		x[i] = T(rng.Float64()*200 - 100)
	}
	return x[skip:]
}

func Check(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	sizes := [][3]int{{128, 129, 19}}
	if !testing.Short() { // a GPU takes blocks only if there are enough tiles
		sizes = append(sizes, [3]int{1536, 1536, 32}, [3]int{1543, 1411, 19}, [3]int{4001, 67, 37})
	}
	for i, size := range sizes {
		skip := 1 - i%2
		m, n, depth := size[0], size[1], size[2]

		a, b, got := random[float32](rng, skip, m*depth), random[float32](rng, skip, depth*n), random[float32](rng, 0, m*n)
		want := slices.Clone(got)
		Multiply(a, b, want, m, n, depth)
		same.OK(t, MultiplyKernel(t.Context(), a, b, got, m, n, depth))
		same.Bits(t, got, want)

		m, n, depth = m+skip, n/2, depth/2
		narrow, wide := random[int8](rng, skip, depth*m), random[float64](rng, skip, n*depth)
		where, wantWhere := make([]int32, m*n), make([]int32, m*n)
		Closest(narrow, wide, a, wantWhere, m, n, depth)
		same.OK(t, ClosestKernel(t.Context(), narrow, wide, a, where, m, n, depth))
		same.Bits(t, where, wantWhere)

		x, y, sums := random[int64](rng, skip, m*depth), random[int64](rng, skip, depth*n), random[int64](rng, 0, m*n)
		wantSums := slices.Clone(sums)
		for mode := range 2 {
			InPlace(x, y, wantSums, m, n, depth, mode)
			same.OK(t, InPlaceKernel(t.Context(), x, y, sums, m, n, depth, mode))
			same.Bits(t, sums, wantSums)
		}
	}
}
