// Inexact scans have the bits of their fixed grouping, over several scales of tiles.
package scangrouping

import (
	"math/bits"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Sums(x, sums []float32, s float32) {
	for i, v := range x {
		s += v
		sums[i] = s
	}
}

type Affine struct{ A, B float64 }

func then(f, g Affine) Affine { return Affine{float64(g.A * f.A), float64(g.A*f.B) + g.B} }

// Maps is too heavy for a thread to take several iterations, so its tiles are many.
//
//gokernel:reduce
func Maps(steps []int, before []Affine, f Affine) {
	for i, n := range steps {
		before[i] = f
		f = then(f, affine(n))
	}
}

func affine(n int) Affine {
	g := Affine{1, 0.1}
	for range n {
		g = Affine{float64(g.A * 0.99999), g.B / 3}
	}
	return g
}

// entries gives the state on entry to each iteration: start, and then the balanced subtrees before it, largest first.
func entries[T any](start T, terms []T, combine func(T, T) T) []T {
	subtrees, states := make([]T, len(terms)), []T{start}
	for k, term := range terms {
		for level := range bits.TrailingZeros(uint(k + 1)) {
			term = combine(subtrees[k-1<<level], term)
		}
		subtrees[k], states = term, append(states, combine(states[k&(k+1)], term))
	}
	return states[:len(terms)]
}

func Check(t *testing.T) {
	light, heavy := []int{5, 4096, 3*4096 + 1, 1<<20 + 8200}, []int{255, 1<<16 + 700}
	if testing.Short() {
		light, heavy = []int{4100}, []int{600}
	}
	for _, n := range light {
		x, sums := make([]float32, n), make([]float32, n)
		for i := range x {
			x[i] = float32(i*i%1001-500) / 7
		}
		same.OK(t, SumsKernel(t.Context(), x, sums, 0.3))
		want := entries(0.3, x, func(a, b float32) float32 { return a + b })
		for i, v := range x {
			if want[i] += v; sums[i] != want[i] {
				t.Fatalf("of %d sums, number %d is %v, not %v", n, i, sums[i], want[i])
			}
		}
	}
	for _, n := range heavy {
		steps, terms, before := make([]int, n), make([]Affine, n), make([]Affine, n)
		for i := range steps {
			steps[i] = i * i % 5
			terms[i] = affine(steps[i])
		}
		same.OK(t, MapsKernel(t.Context(), steps, before, Affine{2, 3}))
		same.Bits(t, before, entries(Affine{2, 3}, terms, then))
	}
}
