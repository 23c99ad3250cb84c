// Running indexes that keep iterations apart, and loops that end early.
package scancursors

import (
	"slices"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Partition(dst, x []int32) int {
	lo, hi := 0, len(dst)
	for _, v := range x {
		if v < 0 {
			dst[lo] = v
			lo++
		} else {
			hi--
			dst[hi] = v
		}
	}
	return lo
}

//gokernel:reduce
func Join(dst []byte, words []string) (n int) {
	for _, w := range words {
		copy(dst[n:], w)
		dst[n+len(w)] = ' '
		n += len(w) + 1
	}
	return n
}

//gokernel:reduce
func Gather(dst, index, x []int32, stop int32) {
	n := 0
	for _, k := range index {
		if k == stop {
			break
		}
		if v := x[k]; v%3 != 0 {
			dst[n], dst[n+1] = k, v
			n += 2
		}
	}
}

//gokernel:reduce
func Pick(weights []int, target int) int {
	sum := 0
	for i, w := range weights {
		sum += w
		if sum > target {
			return i
		}
	}
	return -1
}

func Check(t *testing.T) {
	n := 10_001
	if testing.Short() {
		n = 4200
	}
	x, index, weights, words := make([]int32, n), make([]int32, n), make([]int, n), make([]string, n/8)
	for i := range x {
		x[i], index[i], weights[i] = int32((i*i+i/7)%199-90), int32(n-1-i), i%5
	}
	for i := range words {
		words[i] = "abcdefg"[:i*i%7]
	}

	got, want := make([]int32, n), make([]int32, n)
	lo, err := PartitionKernel(t.Context(), got, x)
	same.OK(t, err)
	same.Bits(t, []any{lo, got}, []any{Partition(want, x), want})

	text, wantText := make([]byte, n), make([]byte, n)
	length, err := JoinKernel(t.Context(), text, words)
	same.OK(t, err)
	same.Bits(t, []any{length, text}, []any{Join(wantText, words), wantText})

	// What the plain loop has written by the time that it ends must be there.
	written := func(got, want []int32) {
		t.Helper()
		end := len(want)
		for end > 0 && want[end-1] == -1 {
			end--
		}
		same.Bits(t, got[:end], want[:end])
	}
	for _, stop := range []int32{-5, 50, int32(n - 3)} {
		got, want = slices.Repeat([]int32{-1}, 2*n), slices.Repeat([]int32{-1}, 2*n)
		same.OK(t, GatherKernel(t.Context(), got, index, x, stop))
		Gather(want, index, x, stop)
		written(got, want)
	}
	index[n-60] = int32(n)
	for _, room := range []int{2 * n, 1001} {
		got, want = slices.Repeat([]int32{-1}, room), slices.Repeat([]int32{-1}, room)
		same.Panic(t, GatherKernel(t.Context(), got, index, x, -5), func() { Gather(want, index, x, -5) })
		written(got, want)
	}

	for _, target := range []int{0, 2*n - 50, 2 * n} {
		at, err := PickKernel(t.Context(), weights, target)
		same.OK(t, err)
		same.Bits(t, at, Pick(weights, target))
	}
}
