// A term that holds pointers counts as it was when the combiner got it.
//
// in order
package changedterms

import (
	"iter"
	"slices"
	"testing"

	"programs/same"
)

func add(a, b []int) []int { return []int{a[0] + b[0], a[1] + b[1]} }

//gokernel:reduce
func Reused(x []int) []int {
	sum := []int{0, 0}
	for _, v := range x {
		scratch := make([]int, 2)
		for j := range v % 4 {
			scratch[0], scratch[1] = v*j, j
			sum = add(sum, scratch)
		}
	}
	return sum
}

func halves(n int) iter.Seq[int] { return func(yield func(int) bool) { halve(n, yield) } }

func halve(n int, yield func(int) bool) bool { return n == 0 || halve(n/2, yield) && yield(n) }

//gokernel:reduce
func Yielded(x []int) []int {
	sum := []int{0, 0}
	for _, v := range x {
		scratch := make([]int, 2)
		for j := range halves(v) {
			scratch[0], scratch[1] = v*j, j
			sum = add(sum, scratch)
		}
	}
	return sum
}

//gokernel:reduce
func Drained(rows [][]int) []int {
	sum := []int{0, 0}
	for _, row := range rows {
		sum = add(sum, row)
		clear(row)
	}
	return sum
}

// Fresh changes no term, although it goes on to write memory of the same type.
//
//gokernel:reduce
func Fresh(out, x []int) []int {
	sum := []int{0, 0}
	for i, v := range x {
		for j := range v % 4 {
			sum = add(sum, []int{v * j, j})
		}
		sum = add(sum, x[i/2:])
		out[i] = v
	}
	return sum
}

func least(a, b []int) []int {
	both := append(slices.Clone(a), b...)
	slices.Sort(both)
	return both[:min(len(both), 3)]
}

// Smallest has a combiner that writes to a copy of its operand.
//
//gokernel:reduce
func Smallest(x []int) (few []int) {
	for _, v := range x {
		for j := range 1 + v%3 {
			few = least(few, []int{v - j})
		}
	}
	return few
}

func rowsOf(x []int) (rows [][]int) {
	for i, v := range x {
		rows = append(rows, []int{v, i})
	}
	return rows
}

func Check(t *testing.T) {
	x := make([]int, 300)
	for i := range x {
		x[i] = i * 37 % 97
	}
	got, err := ReusedKernel(t.Context(), x)
	same.OK(t, err)
	same.Bits(t, got, Reused(x))
	got, err = YieldedKernel(t.Context(), x)
	same.OK(t, err)
	same.Bits(t, got, Yielded(x))
	got, err = DrainedKernel(t.Context(), rowsOf(x))
	same.OK(t, err)
	same.Bits(t, got, Drained(rowsOf(x)))

	out := make([]int, len(x))
	same.Parallel(t, func() error {
		got, err = FreshKernel(t.Context(), out, x)
		return err
	})
	same.Bits(t, got, Fresh(out, x))
	same.Parallel(t, func() error {
		got, err = SmallestKernel(t.Context(), x)
		return err
	})
	same.Bits(t, got, Smallest(x))
}
