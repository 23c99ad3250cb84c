// Scans whose iterations meet, or whose terms read what they have written by another name.
// in order
package scanmeetings

import (
	"slices"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Branchless(dst, x []int) (n int) {
	for _, v := range x {
		dst[n] = v
		if v%3 == 0 {
			n++
		}
	}
	return n
}

//gokernel:reduce
func Exclusive(dst, x []int) (s int) {
	for i := range x {
		dst[i] = s
		s += x[i] & 7
	}
	return s
}

func Check(t *testing.T) {
	x := make([]int, 5000)
	for i := range x {
		x[i] = (i*i+i/7)%199 + 1
	}
	for _, f := range []struct {
		plain func(dst, x []int) int
		stub  func(dst, x []int) (int, error)
	}{
		{Branchless, func(dst, x []int) (int, error) { return BranchlessKernel(t.Context(), dst, x) }},
		{Exclusive, func(dst, x []int) (int, error) { return ExclusiveKernel(t.Context(), dst, x) }},
	} {
		got, want := slices.Clone(x), slices.Clone(x)
		n, err := f.stub(got, x)
		same.OK(t, err)
		same.Bits(t, []any{n, got}, []any{f.plain(want, x), want})
		got[0], want[0] = 5, 5
		n, err = f.stub(got, got)
		same.OK(t, err)
		same.Bits(t, []any{n, got}, []any{f.plain(want, want), want})
	}
}
