// Marked loops inside a kernel loop, from one long row to many short ones. Their sums are regrouped, alike on all paths.
package innerrows

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

//gokernel:reduce
func Classify(scores []float64, labels []int, cols int) (loss float64, right int) {
	//gokernel:reduce
	for r, label := range labels {
		row := scores[r*cols:][:cols]
		top, best := math.Inf(-1), 0
		//gokernel:reduce
		for c, v := range row {
			if v > top {
				top, best = v, c
			}
		}
		sum := 0.0
		//gokernel:reduce
		for c := range row {
			row[c] = math.Exp(row[c] - top)
			sum += row[c]
		}
		//gokernel:parallel
		for c := range row {
			row[c] /= sum
		}
		loss -= math.Log(row[label])
		if best == label {
			right++
		}
	}
	return loss, right
}

// MatVec accumulates into an element, and into the kernel loop's own accumulator.
//
//gokernel:reduce
func MatVec(m, x, y []float32) (squares float32) {
	//gokernel:reduce
	for r := range y {
		//gokernel:reduce
		for c, v := range m[r*len(x) : (r+1)*len(x)] {
			y[r] += v * x[c]
			squares += v * v
		}
	}
	return squares
}

//gokernel:parallel
func Sparse(starts []int32, values, y []float64) {
	//gokernel:parallel
	for r := range y {
		if starts[r] == starts[r+1] {
			continue
		}
		sum := 0.5
		//gokernel:reduce
		for k := starts[r]; k < starts[r+1]; k++ {
			sum -= values[k]
		}
		y[r] = sum
	}
}

//gokernel:parallel each
func Norm(row []float64, scale float64) float64 {
	sum := 0.0
	//gokernel:reduce
cells:
	for _, v := range row {
		for _, ignored := range [...]float64{0.25, 0.5} {
			if math.Abs(v-ignored) < 0.01 {
				continue cells
			}
		}
		sum += v
	}
	return scale * sum
}

//gokernel:parallel fastmath
func Unmarked(m, x, y []float32) {
	for r := range y {
		row := m[r*len(x):][:len(x)]
		var sum float32
		for c := range row {
			sum += row[c] * x[c]
		}
		y[r] = sum
	}
}

func random[T float32 | float64](rng *rand.Rand, n int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(rng.Float64())
	}
	return x
}

func Check(t *testing.T) {
	rng, cpu := rand.New(rand.NewPCG(1, 2)), gokernel.WithDevice(t.Context(), "cpu")
	shapes := [][2]int{{1, 1}, {2, 31}, {3, 32}, {2, 255}, {2, 513}, {1, 1025}, {300, 3}}
	if !testing.Short() {
		shapes = append(shapes, [2]int{1, 200_001}, [2]int{300, 257}, [2]int{70_001, 3}, [2]int{20_000, 40})
	}
	for _, shape := range shapes {
		classify(t, rng, shape[0], shape[1])
		multiply(t, cpu, rng, shape[0], shape[1])
		ragged(t, cpu, rng, shape[0], shape[1])
	}
}

func classify(t *testing.T, rng *rand.Rand, rows, cols int) {
	got, labels := make([]float64, rows*cols), make([]int, rows)
	for i := range got {
		got[i] = float64(rng.IntN(12) + (i/cols%3-1)*900) // with ties
	}
	for r := range labels {
		row := got[r*cols:][:cols]
		labels[r] = slices.Index(row, slices.Max(row))
	}
	want := slices.Clone(got)
	wantLoss, wantRight := Classify(want, labels, cols)
	loss, right, err := ClassifyKernel(t.Context(), got, labels, cols)
	same.OK(t, err)
	same.Near(t, got, want, 1e-11)
	same.Near(t, loss, wantLoss, 1e-10)
	same.Bits(t, right, wantRight)
}

func multiply(t *testing.T, cpu context.Context, rng *rand.Rand, rows, cols int) {
	m, x, want := random[float32](rng, rows*cols), random[float32](rng, cols), random[float32](rng, rows)
	got, onCPU := slices.Clone(want), slices.Clone(want)
	wantSquares := MatVec(m, x, want)
	squares, err := MatVecKernel(t.Context(), m, x, got)
	same.OK(t, err)
	cpuSquares, err := MatVecKernel(cpu, m, x, onCPU)
	same.OK(t, err)
	same.Bits(t, []any{got, squares}, []any{onCPU, cpuSquares})
	same.Near(t, []any{got, squares}, []any{want, wantSquares}, 1e-2)
	if cols < 32 {
		same.Bits(t, got, want)
	}

	Unmarked(m, x, want)
	same.OK(t, UnmarkedKernel(t.Context(), m, x, got))
	same.Near(t, got, want, 1e-3)
}

func ragged(t *testing.T, cpu context.Context, rng *rand.Rand, count, longest int) {
	starts, rows := []int32{0}, [][]float64{}
	for r := range count + 2 {
		n := rng.IntN(longest + 1)
		if r < 3 {
			n = []int{longest, 0, 70}[r]
		}
		starts, rows = append(starts, starts[r]+int32(n)), append(rows, random[float64](rng, n))
	}
	values := slices.Concat(rows...)
	got, onCPU, want := make([]float64, len(rows)), make([]float64, len(rows)), make([]float64, len(rows))
	Sparse(starts, values, want)
	same.OK(t, SparseKernel(t.Context(), starts, values, got))
	same.OK(t, SparseKernel(cpu, starts, values, onCPU))
	same.Bits(t, got, onCPU)
	same.Near(t, got, want, 1e-12)

	for r, row := range rows {
		want[r] = Norm(row, 3)
	}
	got, err := NormKernel(t.Context(), rows, 3)
	same.OK(t, err)
	onCPU, err = NormKernel(cpu, rows, 3)
	same.OK(t, err)
	same.Bits(t, got, onCPU)
	same.Near(t, got, want, 1e-12)
}
