// A loop that may write what its header reads keeps its order, and one that writes beside it does not.
package movingbounds // in order

import (
	"slices"
	"sync/atomic"
	"testing"

	"programs/same"
)

const n = 3000

type grid struct {
	fixed [n][2]int
	n     int
	cells []int
	rows  [][]int
	kids  []*grid
}

// cut is recursive, and so is not inlined.
func (g *grid) cut(depth int) {
	if g.n = 3; depth > 0 {
		g.cut(depth - 1)
		g.cells[0]++
	}
}

func fill(x []int, v int) {
	if len(x) > 0 {
		fill(x[:len(x)-1], v)
		x[len(x)-1] = v
	}
}

//gokernel:parallel
func Cut(g *grid, limits []int, bound, alias *atomic.Int64) {
	for i := 0; i < g.n; i++ {
		g.cells[i]++
		if i == 2 {
			g.cut(g.cells[i])
		}
	}
	for i := 0; i < limits[0]; i++ {
		g.cells[i]++
		if i == 2 {
			clear(limits)
		}
	}
	for i := 0; i < int(bound.Load()); i++ {
		g.cells[i]++
		alias.Add(-1)
	}
}

//gokernel:parallel
func Beside(g *grid, prefixed []int) {
	for i := 0; i < g.n; i++ {
		g.cells[i], g.rows[i][0], g.kids[i%2].cells[i] = i, i, i
		row := g.fixed[i][:]
		row[i%2] = i
	}
	for i := 0; i < g.n; i++ {
		fill(g.fixed[i][:], i)
	}
	for i := 1; i < prefixed[0]; i++ {
		prefixed[i] = i
	}
}

func newGrid() *grid {
	g := &grid{n: n, cells: make([]int, n), rows: slices.Collect(slices.Chunk(make([]int, n), 1))}
	g.kids = []*grid{{cells: make([]int, n)}, {cells: make([]int, n)}}
	return g
}

func Check(t *testing.T) {
	got, want := newGrid(), newGrid()
	x, y := slices.Repeat([]int{n}, n), slices.Repeat([]int{n}, n)
	Beside(want, y)
	same.Parallel(t, func() error { return BesideKernel(t.Context(), got, x) })
	same.Bits(t, []any{got, x}, []any{want, y})

	var a, b atomic.Int64
	a.Store(n)
	b.Store(n)
	Cut(want, y, &b, &b)
	same.OK(t, CutKernel(t.Context(), got, x, &a, &a))
	same.Bits(t, []any{got, x, a.Load()}, []any{want, y, b.Load()})
}
