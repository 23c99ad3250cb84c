// Neighbouring loops run apart when running as one could be told from that.
package unfused

import (
	"slices"
	"testing"

	"programs/same"
)

//gokernel:parallel
func Pair(x, y, z []int32, n, m int) {
	for i := range n {
		y[i] = x[i] + 1
	}
	for i := range m {
		x[i] = y[i] + z[i]
	}
}

func at(x []int32, i int) int32 { return x[i] }

// Shared reads one element in all iterations, which is the first loop's if the slices overlap.
//
//gokernel:parallel
func Shared(x, y, z []int32) {
	for i := range x {
		x[i] += 7
	}
	for i := range x {
		y[i] = x[i] + at(z, 0)
	}
}

//gokernel:reduce
func Short(x []int32, n int) (most int32) {
	tmp := make([]int32, n)
	for i := range x {
		tmp[i] = x[i]
	}
	for i := range x {
		most = max(most, tmp[i])
	}
	return most
}

func numbers(n int) []int32 {
	x := make([]int32, n)
	for i := range x {
		x[i] = int32(i * i)
	}
	return x
}

func Check(t *testing.T) {
	const n = 301
	ctx := t.Context()
	for _, c := range []struct{ z, n, m int }{{2 * n, n, n}, {n, n, n}, {n + 1, n, n}, {n - 1, 1, 1}, {2 * n, n, n - 1}, {2 * n, n - 1, n}} {
		got, want := numbers(3*n), numbers(3*n)
		same.OK(t, PairKernel(ctx, got[:n], got[n:], got[c.z:], c.n, c.m))
		Pair(want[:n], want[n:], want[c.z:], c.n, c.m)
		same.Bits(t, got, want)
	}
	for _, z := range []int{2 * n, 0, n - 1} {
		got, want := numbers(3*n), numbers(3*n)
		same.OK(t, SharedKernel(ctx, got[:n], got[n:], got[z:]))
		Shared(want[:n], want[n:], want[z:])
		same.Bits(t, got, want)
	}

	// The second loop fails at an earlier iteration than the first, which it must not precede.
	x := numbers(n)
	got := slices.Clone(x)
	same.Panic(t, PairKernel(ctx, got, make([]int32, n-1), make([]int32, 3), n, n), func() { Pair(slices.Clone(x), make([]int32, n-1), make([]int32, 3), n, n) })
	same.Bits(t, got, x)

	for _, length := range []int{-1, n - 1, 1 << 62} {
		_, err := ShortKernel(ctx, x, length)
		same.Panic(t, err, func() { Short(x, length) })
	}
	most, err := ShortKernel(ctx, x, n+1)
	same.OK(t, err)
	same.Bits(t, most, Short(x, n+1))
}
