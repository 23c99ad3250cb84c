// sort.Slice leaves equal elements in the very order that it does on the host.
package sortslice

import (
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"programs/same"
)

type Entry struct {
	Key  uint8
	Name string
}

//gokernel:parallel
func Order(rows [][]Entry, wasSorted []bool) {
	for i, row := range rows {
		less := func(a, b int) bool { return row[a].Key < row[b].Key }
		wasSorted[i] = sort.SliceIsSorted(row, less)
		if i%2 == 0 {
			sort.Slice(row, less)
		} else {
			sort.SliceStable(row, less)
		}
	}
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	got, want := make([][]Entry, 16), make([][]Entry, 16)
	for i := range got {
		for k := range i * i {
			got[i] = append(got[i], Entry{uint8(r.IntN(9)), string(rune('a' + k))})
		}
		want[i] = slices.Clone(got[i])
	}
	sorted, wantSorted := make([]bool, 16), make([]bool, 16)
	same.OK(t, OrderKernel(t.Context(), got, sorted))
	Order(want, wantSorted)
	same.Bits(t, got, want)
	same.Bits(t, sorted, wantSorted)
}
