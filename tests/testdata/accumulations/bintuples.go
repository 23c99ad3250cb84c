// One statement that assigns several bins, which may be the same. Only the last update of each counts.
package bintuples

import (
	"testing"

	"programs/same"
)

type point struct{ X, Y int }

//gokernel:reduce types=int
func Edges[T ~int](x []int, from, to []int, generic []T, points []point, pairs map[int]int) {
	for i, v := range x {
		a, b, c := v%4, i%4, (i+v)%4
		from[a], from[b], from[c] = from[a]+1, from[b]+2, from[c]-7
		from[a], to[b] = from[a]+100, to[b]+1000
		generic[a], to[c] = generic[a]+3, to[c]+5
		points[a].X, points[a].Y, points[b].X = points[a].X+1, points[a].Y+2, points[b].X+4
		pairs[a], pairs[b] = pairs[a]+1, pairs[b]+v
	}
}

func Check(t *testing.T) {
	x := make([]int, 3000)
	for i := range x {
		x[i] = i * i % 101
	}
	var bins [2][3][4]int
	var points [2][4]point
	pairs := [2]map[int]int{{}, {}}
	for _, other := range []int{1, 0} {
		got, want := &bins[0], &bins[1]
		same.OK(t, EdgesKernel(t.Context(), x, got[0][:], got[other][:], got[2*other][:], points[0][:], pairs[0]))
		Edges(x, want[0][:], want[other][:], want[2*other][:], points[1][:], pairs[1])
		same.Bits(t, []any{got, points[0], pairs[0]}, []any{want, points[1], pairs[1]})
	}
}
