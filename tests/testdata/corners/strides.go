// Three-clause loops visit exactly the plain loop's counters: any start, steps that do not divide
// the span, downward steps, inclusive bounds, ranges that are empty, narrow and unsigned counters.
package strides

import (
	"testing"

	"programs/same"
)

//gokernel:parallel
func Walk(up, down, back []int, lo, hi, step int) {
	for i := lo; i < hi; i += step {
		up[i+100] += 1000 + i
	}
	for i := hi; i >= lo; i -= step {
		down[i+100] += 1000 - i
	}
	for i := hi; i > lo; i -= 3 {
		back[i+100] += 1000 + 2*i
	}
}

//gokernel:reduce
func Counters(n uint32) (visits, total int) {
	for i := int8(-120); i <= 118; i += 7 {
		visits++
		total += int(i) * int(i)
	}
	for i := n; i > 0; i-- {
		visits++
		total += int(i)
	}
	for i := int64(1) << 40; i > -(1 << 40); i -= 1<<33 + 1 {
		visits++
		total += int(i)
	}
	return visits, total
}

func Check(t *testing.T) {
	fresh := func() [3][]int { return [3][]int{make([]int, 3200), make([]int, 3200), make([]int, 3200)} }
	for _, c := range [][3]int{
		{0, 3000, 1}, {5, 3000, 7}, {-100, 2999, 2}, {-99, -3, 4},
		{17, 18, 500}, {40, 40, 3}, {41, 40, 3}, {900, 10, 5},
	} {
		got, want := fresh(), fresh()
		Walk(want[0], want[1], want[2], c[0], c[1], c[2])
		same.OK(t, WalkKernel(t.Context(), got[0], got[1], got[2], c[0], c[1], c[2]))
		same.Bits(t, got, want)
	}
	for _, n := range []uint32{0, 1, 777} {
		wantVisits, wantTotal := Counters(n)
		visits, total, err := CountersKernel(t.Context(), n)
		same.OK(t, err)
		same.Bits(t, [2]int{visits, total}, [2]int{wantVisits, wantTotal})
	}
}
