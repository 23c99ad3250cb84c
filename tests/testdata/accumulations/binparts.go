// Bins may be named through a slice expression, and rows that are so named stay their iterations' own.
package binparts // in order

import (
	"testing"

	"programs/same"
)

type Chart struct{ Counts [40]int }

//gokernel:reduce
func Count(x, bins []int, chart *Chart, from int) {
	for _, v := range x {
		bins[from:][v]++
		chart.Counts[8:24][v/2] += v
	}
}

//gokernel:reduce
func Rows(table, x []int, width int) (sum int) {
	for i, v := range x {
		table[i*width:][v%width] += v
		sum += v
	}
	return sum
}

// Smear has parts that meet.
//
//gokernel:reduce
func Smear(table, x []int) {
	for i, v := range x {
		table[i:][v] += i
	}
}

func Check(t *testing.T) {
	const width = 3
	ctx, x := t.Context(), make([]int, same.Sized(30000, 600))
	for i := range x {
		x[i] = i * i % 31
	}
	got, want := make([]int, width*len(x)), make([]int, width*len(x))
	var gotChart, wantChart Chart
	Count(x, want, &wantChart, 5)
	same.Parallel(t, func() error { return CountKernel(ctx, x, got, &gotChart, 5) })
	Rows(want, x, width)
	same.Parallel(t, func() error { _, err := RowsKernel(ctx, got, x, width); return err })
	Smear(want, x)
	same.OK(t, SmearKernel(ctx, got, x))
	same.Bits(t, got, want)
	same.Bits(t, gotChart, wantChart)

	same.Panic(t, CountKernel(ctx, x, got[:9], &gotChart, 10), func() { Count(x, want[:9], &wantChart, 10) })
}
