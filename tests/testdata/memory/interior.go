// Pointers into the middle of structs, arrays and slices are made, read and written through.
package interior

import (
	"testing"

	"programs/same"
)

type Cell struct {
	Tag   uint8
	Parts [3]int16
	Mass  float64
	Part  *int16
}

//gokernel:parallel
func Point(cells []Cell, masses []*float64) {
	for i := range cells {
		c := &cells[i]
		c.Part = &c.Parts[c.Tag%3]
		masses[i] = &c.Mass
	}
}

//gokernel:parallel
func Bump(cells []Cell, masses []*float64) {
	for i := range cells {
		*cells[i].Part += 7
		*masses[i] += 0.5
		cells[i].Mass *= float64(cells[i].Parts[1])
	}
}

// Double overwrites all of x, and reads it only by way of other pointers.
//
//gokernel:parallel
func Double(x []int, from []*int) {
	for i := range x {
		x[i] = 2 * *from[i]
	}
}

type world struct {
	Cells  []Cell
	Masses []*float64
	X      []int
	From   []*int
}

func newWorld() world {
	const n = 33
	w := world{make([]Cell, n), make([]*float64, n), make([]int, n), make([]*int, n)}
	for i := range n {
		w.Cells[i] = Cell{Tag: uint8(i), Parts: [3]int16{1, 2, int16(i)}, Mass: float64(i)}
		w.X[i], w.From[i] = i+1, &w.X[i]
	}
	return w
}

func Check(t *testing.T) {
	got, want := newWorld(), newWorld()
	same.OK(t, PointKernel(t.Context(), got.Cells, got.Masses))
	Point(want.Cells, want.Masses)
	for i := range got.Cells {
		c := &got.Cells[i]
		same.Bits(t, c.Part == &c.Parts[i%3] && got.Masses[i] == &c.Mass, true)
	}
	same.OK(t, BumpKernel(t.Context(), got.Cells, got.Masses))
	Bump(want.Cells, want.Masses)
	same.OK(t, DoubleKernel(t.Context(), got.X, got.From))
	Double(want.X, want.From)
	same.Bits(t, got, want)
}
