// Append and copy on the host's slices: spare capacity, overlap, and pointers that move.
package growth

import (
	"testing"

	"programs/same"
)

//gokernel:parallel
func Extend(rows [][]*int, names [][]byte) {
	for i := range rows {
		rows[i] = append(rows[i], new(i))
		copy(rows[i][1:], rows[i])
		rows[i] = append(rows[i], rows[i][:i%3]...)
		names[i] = append(names[i], "-"+string(rune('α'+i))...)
	}
}

//gokernel:parallel
func Make(rows [][]int32, lengths []int) {
	for i, n := range lengths {
		rows[i] = make([]int32, n, 2*n)
	}
}

func inputs() (backing []*int, rows [][]*int, names [][]byte) {
	backing = make([]*int, 24)
	for i := range 6 {
		backing[4*i] = new(-i)
		rows = append(rows, backing[4*i:4*i+1:4*i+2+i%2*2])
		names = append(names, make([]byte, i, 6))
	}
	return backing, rows, names
}

func Check(t *testing.T) {
	gotBacking, got, gotNames := inputs()
	wantBacking, want, wantNames := inputs()
	same.OK(t, ExtendKernel(t.Context(), got, gotNames))
	Extend(want, wantNames)
	same.Bits(t, []any{gotBacking, got, gotNames}, []any{wantBacking, want, wantNames})

	rows := make([][]int32, 3)
	same.OK(t, MakeKernel(t.Context(), rows, []int{0, 3, 100}))
	same.Bits(t, rows[1][:cap(rows[1])], make([]int32, 6))
	for _, n := range []int{-1, 1 << 60, 1 << 46} {
		same.Panic(t, MakeKernel(t.Context(), rows, []int{1, n}), func() { Make(rows, []int{1, n}) })
	}
}
