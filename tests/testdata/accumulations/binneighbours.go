// Updates that each keep iterations apart, but meet one another.
//
// in order
package binneighbours

import (
	"testing"

	"programs/same"
)

//gokernel:reduce
func Fluxes(x, line, grid []int32, w int) {
	for i := range len(x) / w {
		line[i] += x[i]
		line[i+1] -= x[i] / 2
		for j := range w {
			grid[i*w+j] += x[i*w+j]
			grid[(i+1)*w+j] -= x[i*w+j] / 2
		}
	}
}

// Only the call shows that the offset is a whole row.
//
//gokernel:reduce
func Offset(x, grid []int32, w, offset int) {
	for i := range len(x) / w {
		for j := range w {
			grid[i*w+j] += x[i*w+j]
			grid[i*w+j+offset] -= x[i*w+j] / 2
		}
	}
}

func Check(t *testing.T) {
	const rows, w = 300, 3
	x := make([]int32, rows*w)
	for i := range x {
		x[i] = int32(i * i % 101)
	}
	var got, want struct {
		Line [rows + 1]int32
		Grid [rows*w + w]int32
	}
	Fluxes(x, want.Line[:], want.Grid[:], w)
	same.OK(t, FluxesKernel(t.Context(), x, got.Line[:], got.Grid[:], w))
	Offset(x, want.Grid[:], w, w)
	same.OK(t, OffsetKernel(t.Context(), x, got.Grid[:], w, w))
	same.Bits(t, got, want)
}
