// Iterations that each update a stretch of a slice, by an inner counter that starts at the stretch.
// in order
package tiles

import (
	"context"
	"testing"

	"programs/same"
)

func churn(v int) int { return v*v + 1 }

//gokernel:reduce
func Stepped(grid [][]int, step, width int) (sum int) {
	x := grid[0]
	for b := 0; b < len(x); b += step {
		for j := b; j < min(b+width, len(x)); j++ {
			x[j] = churn(x[j])
			sum += x[j]
		}
	}
	return sum
}

//gokernel:reduce
func Clamped(grid [][]int, step, width int) (sum int) {
	x := grid[0]
	for t := range (len(x) + step - 1) / step {
		lo := t * step
		hi := lo + width
		if hi > len(x) {
			hi = len(x)
		}
		for j := lo; j < hi; j++ {
			x[j] *= 3
			sum += x[j]
		}
	}
	return sum
}

//gokernel:reduce
func Bands(grid [][]int, step, width int) (sum int) {
	for b := 0; b+width <= len(grid); b += step {
		for r := b; r < b+width; r++ {
			for c := range grid[r] {
				grid[r][c] = churn(grid[r][c])
				sum += grid[r][c]
			}
		}
	}
	return sum
}

//gokernel:reduce
func Backward(grid [][]int, step, width int) (sum int) {
	last := len(grid[0]) - width
	for b := last; b >= 0; b -= step {
		for c := b; c < b+width; c++ {
			grid[1][c] = churn(grid[1][c])
			sum += grid[1][c]
		}
	}
	return sum
}

//gokernel:reduce
func Sliced(grid [][]int, step, width int) (sum int) {
	x := grid[0]
	for b := 0; b < len(x); b += step {
		tile := x[b:min(b+width, len(x))]
		for j := range tile {
			tile[j] = churn(tile[j])
			sum += tile[j]
		}
	}
	return sum
}

//gokernel:reduce dims=2
func Squares(grid [][]int, step, width int) (sum int) {
	n := len(grid)
	for top := 0; top <= n-width; top += step {
		for left := 0; left <= n-width; left += step {
			for r := top; r < top+width; r++ {
				for c := left; c < left+width; c++ {
					grid[r][c] = churn(grid[r][c])
					sum += grid[r][c]
				}
			}
		}
	}
	return sum
}

// churnAll is recursive, and so stays a function.
func churnAll(row []int) {
	if half := len(row) / 2; half > 0 {
		churnAll(row[:half])
		churnAll(row[half:])
	} else {
		row[0] = churn(row[0])
	}
}

//gokernel:reduce
func Handed(grid [][]int, step, width int) (rows int) {
	for b := 0; b < len(grid); b += step {
		for r := b; r < min(b+width, len(grid)); r++ {
			churnAll(grid[r])
			rows++
		}
	}
	return rows
}

func square(n int) [][]int {
	grid := make([][]int, n)
	for r := range grid {
		for c := range n {
			grid[r] = append(grid[r], r*n+c)
		}
	}
	return grid
}

func Check(t *testing.T) {
	n := same.Sized(301, 37)
	for name, c := range map[string]struct {
		plain func([][]int, int, int) int
		stub  func(context.Context, [][]int, int, int) (int, error)
	}{
		"Stepped": {Stepped, SteppedKernel}, "Clamped": {Clamped, ClampedKernel}, "Bands": {Bands, BandsKernel}, "Backward": {Backward, BackwardKernel},
		"Sliced": {Sliced, SlicedKernel}, "Squares": {Squares, SquaresKernel}, "Handed": {Handed, HandedKernel},
	} {
		t.Run(name, func(t *testing.T) {
			const step = 8
			for width, runs := range map[int]func(*testing.T, func() error){1: same.Parallel, step: same.Parallel, step + 1: same.InOrder} {
				got, want := square(n), square(n)
				var sum int
				runs(t, func() (err error) {
					sum, err = c.stub(t.Context(), got, step, width)
					return err
				})
				wantSum := c.plain(want, step, width)
				same.Bits(t, []any{sum, got}, []any{wantSum, want})
			}
		})
	}
}
