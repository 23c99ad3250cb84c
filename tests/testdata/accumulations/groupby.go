// Several maps of one type, each with an operator of its own.
package groupby

import (
	"testing"

	"programs/same"
)

//gokernel:reduce
func Group(x []int, count, hi map[int]int) {
	for _, v := range x {
		count[v%7]++
		hi[v%5] = max(hi[v%5], v)
	}
}

//gokernel:reduce
func Chosen(x []int, maps []map[int]int, p, q int) {
	for _, v := range x {
		maps[p][v%7]++
		maps[q][v%5] += v
	}
}

func Check(t *testing.T) {
	x := make([]int, 3000)
	for i := range x {
		x[i] = i * i % 1009
	}
	got, want := []map[int]int{{}, {}}, []map[int]int{{}, {}}
	same.OK(t, GroupKernel(t.Context(), x, got[0], got[1]))
	Group(x, want[0], want[1])
	same.Bits(t, got, want)

	same.OK(t, ChosenKernel(t.Context(), x, got, 1, 0))
	Chosen(x, want, 1, 0)
	same.Bits(t, got, want)
}
