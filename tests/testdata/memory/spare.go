// Slices grow into their spare capacity, shrink to nothing and are stored, as are strings.
package spare

import (
	"testing"

	"programs/same"
)

//gokernel:parallel
func Grow(rows, tails [][]int32) {
	for i, row := range rows {
		if len(row) < cap(row) {
			row = row[:len(row)+1]
			row[len(row)-1] = int32(-i)
		}
		rows[i], tails[i] = row, row[len(row):]
	}
}

//gokernel:parallel
func Cut(flat []int32, text string, windows [][]int32, words []string) {
	for i := range windows {
		windows[i] = flat[i : i+2 : i+3]
		words[i] = text[i:]
	}
}

type table struct {
	Flat                 []int32
	Rows, Tails, Windows [][]int32
	Words                []string
}

const text = "spare capacity"

func newTable() table {
	const n = len(text) + 1
	tb := table{make([]int32, 4*n), make([][]int32, n), make([][]int32, n), make([][]int32, n), make([]string, n)}
	for i := range tb.Flat {
		tb.Flat[i] = int32(i)
	}
	for i := 1; i < n; i++ {
		tb.Rows[i] = tb.Flat[4*i : 4*i+i%5 : 4*i+4]
	}
	return tb
}

func whole(rows [][]int32) (all [][]int32) {
	for _, row := range rows {
		all = append(all, row[:cap(row)])
	}
	return all
}

func Check(t *testing.T) {
	got, want := newTable(), newTable()
	same.OK(t, GrowKernel(t.Context(), got.Rows, got.Tails))
	Grow(want.Rows, want.Tails)
	same.OK(t, CutKernel(t.Context(), got.Flat[:1], text, got.Windows, got.Words))
	Cut(want.Flat[:1], text, want.Windows, want.Words)
	same.Bits(t, got, want)

	clear(got.Flat[10:30])
	clear(want.Flat[10:30])
	same.Bits(t, whole(got.Rows), whole(want.Rows))
	same.Bits(t, whole(got.Tails), whole(want.Tails))
	same.Bits(t, whole(got.Windows), whole(want.Windows))
}
