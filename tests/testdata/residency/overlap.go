// Arguments cut from one array: apart, identical, or shifted either way so that iterations depend on each
// other, and a pointer to one of the written elements. All must end as the plain loop leaves them.
//
// in order
package overlap

import (
	"testing"

	"programs/same"
)

//gokernel:parallel
func Shift(dst, src []uint32) {
	for i := range dst {
		dst[i] = src[i]*3 + 1
	}
}

//gokernel:parallel
func Twice(a, b, c []uint32) {
	for i := range a {
		a[i] += 5
		c[i] = a[i] * b[i]
	}
	for i := range b {
		b[i] ^= c[i] >> 3
	}
}

//gokernel:parallel
func Offset(x []uint32, by *uint32) {
	for i := range x {
		x[i] += *by
	}
}

//gokernel:reduce
func Total(x []uint32, sum *uint32) {
	for i := range x {
		*sum += x[i]
	}
}

func Check(t *testing.T) {
	const n = 6000
	fresh := func() []uint32 {
		v := make([]uint32, 3*n)
		for i := range v {
			v[i] = uint32(i+1) * 2654435761
		}
		return v
	}
	for _, at := range [][3]int{{0, n, 2 * n}, {0, 0, 0}, {n, n, 0}, {1, 0, 2 * n}, {0, 1, 2}, {n - 1, 0, n}, {700, 0, 0}, {n, 0, n}} {
		cut := func(v []uint32, k int) []uint32 { return v[at[k] : at[k]+n] }
		got, want := fresh(), fresh()
		Shift(cut(want, 0), cut(want, 1))
		same.OK(t, ShiftKernel(t.Context(), cut(got, 0), cut(got, 1)))
		same.Bits(t, got, want)

		Twice(cut(want, 0), cut(want, 1), cut(want, 2))
		same.OK(t, TwiceKernel(t.Context(), cut(got, 0), cut(got, 1), cut(got, 2)))
		same.Bits(t, got, want)
	}
	for _, at := range []int{n, 0, n / 2, n - 1} {
		got, want := fresh(), fresh()
		Offset(want[:n], &want[at])
		same.OK(t, OffsetKernel(t.Context(), got[:n], &got[at]))
		same.Bits(t, got, want)

		Total(want[:n], &want[at])
		same.OK(t, TotalKernel(t.Context(), got[:n], &got[at]))
		same.Bits(t, got, want)
	}
}
