// Marked inner loops with every kind of header and accumulator, and with effects around them that must happen once.
package innerforms

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"programs/same"
)

// An affine map. Composing them is associative, and does not commute.
type affine struct{ a, b uint32 }

func (f affine) Then(g affine) affine { return affine{g.a * f.a, g.a*f.b + g.b} }

type summary struct {
	chain       affine
	first, last int
	least, most float64
	odd         int
	positive    bool
}

//gokernel:parallel
func Summarise(rows [][]float64, out []summary) {
	//gokernel:parallel
	for r, row := range rows {
		s := summary{chain: affine{3, uint32(r)}, first: -1, last: -1, least: 1, most: -1, positive: true}
		//gokernel:reduce
		for c := len(row) - 1; c >= 0; c-- {
			s.chain = s.chain.Then(affine{uint32(c) | 1, uint32(c * r)})
		}
		//gokernel:reduce
		for c := range row {
			if row[c] < s.least {
				s.least, s.first = row[c], c
			}
			if row[c] >= s.most {
				s.most, s.last = row[c], c
			}
		}
		//gokernel:reduce
	cells:
		for c := range row {
			s.positive = s.positive && !(row[c] < 0)
			for bit := c; bit > 0; bit >>= 1 {
				if bit == 5 {
					continue cells
				}
			}
			s.odd++
		}
		out[r] = s
	}
}

// Relax has a marked loop under a condition in an unmarked one, an array of the iteration's own, and a nest around it all.
//
//gokernel:reduce
func Relax(grid []int, w, h, depth, step int, visits *atomic.Int64, bins []int) {
	//gokernel:reduce dims=2
	for y := range h {
		for x := range w {
			cell := grid[(y*w+x)*depth:][:depth]
			var weights [40]int
			//gokernel:parallel
			for k := range weights {
				weights[k] = k*x + y
			}
			for round := range x + 2 {
				visits.Add(1)
				cell[0] += round
				if pivot := cell[depth-1]; (pivot+round)%3 != 0 {
					//gokernel:parallel
					for k := round; k < depth; k += step {
						cell[k] += pivot + weights[39-k%40]
					}
				}
			}
			bins[cell[depth/2]&7]++
			//gokernel:reduce
			for _, v := range cell {
				bins[v&7]++
			}
		}
	}
}

func Check(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	values := []float64{0, math.Copysign(0, -1), 0, 0.5, math.NaN()}
	var rows [][]float64
	for r, n := range []int{0, 1, 31, 33, 64, 257, 600, 1100} {
		row := make([]float64, n)
		for c := range row {
			row[c] = values[rng.IntN(len(values))] * float64(1-r%2*2)
		}
		rows = append(rows, row)
	}
	got, want := make([]summary, len(rows)), make([]summary, len(rows))
	Summarise(rows, want)
	same.OK(t, SummariseKernel(t.Context(), rows, got))
	same.Bits(t, got, want)

	for _, c := range []struct{ depth, step int }{{1, 1}, {45, 1}, {300, 7}} {
		const w, h = 3, 2
		got := rng.Perm(w * h * c.depth)
		want, gotBins, wantBins := slices.Clone(got), make([]int, 8), make([]int, 8)
		var gotVisits, wantVisits atomic.Int64
		Relax(want, w, h, c.depth, c.step, &wantVisits, wantBins)
		same.OK(t, RelaxKernel(t.Context(), got, w, h, c.depth, c.step, &gotVisits, gotBins))
		same.Bits(t, []any{got, gotBins, gotVisits.Load()}, []any{want, wantBins, wantVisits.Load()})
	}
}
