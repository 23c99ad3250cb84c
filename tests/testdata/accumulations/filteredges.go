// Filters that write where the loop reads, and filters in a loop that panics.
//
// in order
package filteredges

import (
	"slices"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Doubled(x []int) []int {
	out := x[:0]
	for _, v := range x {
		if v%3 == 0 {
			out = append(out, v, v+3)
		}
	}
	return out
}

//gokernel:reduce
func Split(a, b, x []int) ([]int, []int) {
	for _, v := range x {
		if v%2 == 0 {
			a = append(a, v)
		} else {
			b = append(b, v)
		}
	}
	return a, b
}

//gokernel:reduce
func Again(x []int) []int {
	for _, v := range x {
		x = append(x, -v)
	}
	return x
}

type Log struct{ Quotients []int }

//gokernel:reduce
func (l *Log) Divide(x []int) {
	for _, v := range x {
		l.Quotients = append(l.Quotients, 1000/v)
	}
}

func Check(t *testing.T) {
	n := 20_000
	if testing.Short() {
		n = 2000
	}
	x := make([]int, n)
	for i := range x {
		x[i] = 1 + i*i%89
	}
	got, want := slices.Clone(x), slices.Clone(x)
	out, err := DoubledKernel(t.Context(), got)
	same.OK(t, err)
	same.Bits(t, []any{out, got}, []any{Doubled(want), want})

	a, b, err := SplitKernel(t.Context(), got[:0], got[:5], x)
	same.OK(t, err)
	wantA, wantB := Split(want[:0], want[:5], x)
	same.Bits(t, []any{a, b, got}, []any{wantA, wantB, want})

	out, err = AgainKernel(t.Context(), got[:n/2])
	same.OK(t, err)
	same.Bits(t, []any{out, got}, []any{Again(want[:n/2]), want})

	x[n/2] = 0
	var log, wantLog Log
	same.Panic(t, log.DivideKernel(t.Context(), x), func() { wantLog.Divide(x) })
	same.Bits(t, log.Quotients[:n/2], wantLog.Quotients)
}
