// Each iteration writes its own object through one pointer, and reads it through another.
package scanaliases

import (
	"slices"
	"testing"

	"programs/same"
)

type item struct{ size int }

//gokernel:reduce
func Layout(a, b []*item, offset []int) (total int) {
	for i := range a {
		a[i].size = 2
		offset[i] = total
		total += b[i].size
	}
	return total
}

//gokernel:reduce
func Rows(rows [][]int, flat []int, offset []int32) (total int) {
	for i := range rows {
		rows[i][0] = 2
		offset[i] = int32(total)
		total += flat[i]
	}
	return total
}

// Firsts stores the running value where a row might lie.
//
//gokernel:reduce
func Firsts(rows [][]int, offset []int) (total int) {
	for i := range rows {
		offset[i] = total
		total += rows[i][0]
	}
	return total
}

func size() int { return same.Sized(30000, 600) }

func items() (all []*item) {
	for range size() {
		all = append(all, &item{1})
	}
	return all
}

func matrix() (rows [][]int, flat []int) {
	flat = slices.Repeat([]int{1}, size())
	return slices.Collect(slices.Chunk(flat, 1)), flat
}

func Check(t *testing.T) {
	ctx, offset, narrow := t.Context(), make([]int, size()), make([]int32, size())
	ok := func(total int, err error) int { t.Helper(); same.OK(t, err); return total }
	got, want := items(), items()
	same.Bits(t, ok(LayoutKernel(ctx, got, slices.Clone(got), offset)), Layout(want, want, offset))
	rows, flat := matrix()
	plainRows, plainFlat := matrix()
	same.Bits(t, ok(RowsKernel(ctx, rows, flat, narrow)), Rows(plainRows, plainFlat, narrow))
	same.Bits(t, ok(FirstsKernel(ctx, rows, offset)), Firsts(plainRows, offset))
}
