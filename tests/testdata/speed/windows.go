// What a tile stores at a running index passes through group memory, or beside it, and lands where the plain loop puts it.
package windows

import (
	"math/rand/v2"
	"slices"
	"testing"

	"programs/same"
)

//gokernel:reduce types=int32,uint8,float64
func Compact[T int32 | uint8 | float64](out, x []T, n int) int {
	for _, v := range x {
		if v < 60 {
			out[n] = v
			n++
		}
	}
	return n
}

// Pairs makes two stores in a step.
//
//gokernel:reduce
func Pairs(out, x []int32, n int) int {
	for i, v := range x {
		if v&3 != 0 {
			out[n] = v
			out[n+1] = int32(i)
			n += 2
		}
	}
	return n
}

// Gaps leaves cells alone, and runs out of its windows.
//
//gokernel:reduce
func Gaps(out, x []int32, n int) int {
	for _, v := range x {
		if v&1 == 0 {
			out[n] = v
		}
		n += 1 + int(v>>6&1)
	}
	return n
}

// Backwards misses them.
//
//gokernel:reduce
func Backwards(out, x []int32, n int) int {
	at := int32(len(out) - 1 - n)
	for _, v := range x {
		if v < 60 {
			out[at] = v
			at--
		}
	}
	return int(at)
}

// Reread has to see its own store.
//
//gokernel:reduce
func Reread(out, x []int32, n int) (sum int) {
	for _, v := range x {
		if v < 60 {
			out[n] = v
			sum += int(out[n+int(v>>30)])
			n++
		}
	}
	return sum
}

// Quotients fails after a store.
//
//gokernel:reduce
func Quotients(out, x []int32, n int) (sum int) {
	for _, v := range x {
		out[n] = v + 1
		n++
		sum += 1000 / int(v+1)
	}
	return sum
}

type Entry struct {
	Index  int32
	Weight float32
}

// Sparse has windows of two types on one array, and a level below theirs.
//
//gokernel:reduce
func Sparse(out []Entry, x []int32) (n int) {
	var sum int32
	for i, v := range x {
		sum += v
		if sum&1 == 1 {
			out[n].Index, out[n].Weight = int32(i), float32(v)
			n++
		}
	}
	return n
}

func random[T int32 | uint8 | float64](n int) []T {
	r, x := rand.New(rand.NewPCG(3, 4)), make([]T, n)
	for i := range x {
		x[i] = T(r.IntN(100))
	}
	return x
}

func compare[T int32 | uint8 | float64](t *testing.T, x []T, plain func([]T, []T, int) int, stub func(out []T) (int, error)) {
	t.Helper()
	got, want := slices.Repeat([]T{101}, 2*len(x)+start), slices.Repeat([]T{101}, 2*len(x)+start)
	var n int
	same.Parallel(t, func() (err error) { n, err = stub(got); return err })
	same.Bits(t, n, plain(want, x, start))
	same.Bits(t, got, want)
}

const start = 3

func compact[T int32 | uint8 | float64](t *testing.T, n int) {
	t.Helper()
	for _, x := range [][]T{random[T](n), make([]T, n)} {
		compare(t, x, Compact[T], func(out []T) (int, error) { return CompactKernel(t.Context(), out, x, start) })
	}
}

func checkResults(t *testing.T, n int) {
	compact[int32](t, n)
	compact[uint8](t, n)
	compact[float64](t, n)
	ctx, x := t.Context(), random[int32](n)
	compare(t, x, Pairs, func(out []int32) (int, error) { return PairsKernel(ctx, out, x, start) })
	compare(t, x, Gaps, func(out []int32) (int, error) { return GapsKernel(ctx, out, x, start) })
	compare(t, x, Backwards, func(out []int32) (int, error) { return BackwardsKernel(ctx, out, x, start) })
	compare(t, x, Reread, func(out []int32) (int, error) { return RereadKernel(ctx, out, x, start) })

	got, want := slices.Repeat([]Entry{{-1, -1}}, n), slices.Repeat([]Entry{{-1, -1}}, n)
	count, err := SparseKernel(ctx, got, x)
	same.OK(t, err)
	same.Bits(t, count, Sparse(want, x))
	same.Bits(t, got, want)
}

func checkPanics(t *testing.T, n int) {
	x := random[int32](n)
	got, want := make([]int32, n/3), make([]int32, n/3)
	_, err := CompactKernel(t.Context(), got, x, 0)
	same.Panic(t, err, func() { Compact(want, x, 0) })
	same.Bits(t, got, want)

	x[n/2] = -1
	got, want = slices.Repeat([]int32{101}, n), slices.Repeat([]int32{101}, n)
	_, err = QuotientsKernel(t.Context(), got, x, 0)
	same.Panic(t, err, func() { Quotients(want, x, 0) })
	same.Bits(t, got[:n/2+1], want[:n/2+1])
}

func Check(t *testing.T) {
	const tile = 4096
	for _, setting := range []string{"0", "1"} {
		t.Setenv("GOKERNEL_ONE_PASS", setting)
		n := same.Sized(70*tile+5, tile+5)
		checkResults(t, n)
		checkPanics(t, n)
	}
}
