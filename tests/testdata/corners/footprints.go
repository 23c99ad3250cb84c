// in order
//
// What the host assumes of a loop before it launches stays true at the edges: a loop that would
// write a whole slice but panics, a write that reaches an input which the host read for it,
// narrow counters in their upper half, and one slice under two names with scattered indexes.
package footprints

import (
	"slices"
	"testing"

	"programs/same"
)

//gokernel:parallel
func FillUntil(out []int32, last int) {
	for i := range out {
		out[i] = int32(i) + 1
		if i == last {
			panic("enough")
		}
	}
}

type Filter struct{ Taps [4]int32 }

//gokernel:parallel
func Rewrite(out, seen []int32, f *Filter) {
	for i := range out {
		out[i] = 7
		seen[i] = f.Taps[0]
	}
}

//gokernel:parallel
func UpperHalf(out, x []int32) {
	for i := uint8(200); i < 255; i++ {
		out[i] = x[i] + 1
	}
	for i := uint8(4); i < 205; i += 200 {
		out[i] += x[i]
	}
	for i := uint64(1<<63 - 8); i < 1<<63+24; i++ {
		out[i-(1<<63-16)] += x[i>>63]
	}
}

//gokernel:parallel
func Gather(out, x []int32, to, from []int, shift int) {
	for i := range to {
		out[to[i]+shift] = x[from[i]+shift] + 1
	}
}

func numbers(n int) []int32 {
	x := make([]int32, n)
	for i := range x {
		x[i] = int32(-3 * i)
	}
	return x
}

func Check(t *testing.T) {
	const last = 5
	old, out := numbers(100_000), numbers(100_000)
	same.Panic(t, FillUntilKernel(t.Context(), out, last), func() { FillUntil(numbers(10), last) })
	for i, v := range out {
		if v != int32(i)+1 && (i <= last || v != old[i]) {
			t.Fatalf("out[%d] is %d", i, v)
		}
	}

	for n := range 4 {
		var got, want struct {
			Filter
			Seen [4]int32
		}
		Rewrite(want.Taps[:n], want.Seen[:], &want.Filter)
		same.OK(t, RewriteKernel(t.Context(), got.Taps[:n], got.Seen[:], &got.Filter))
		same.Bits(t, got, want)
	}

	got, want := numbers(255), numbers(255)
	UpperHalf(want, old)
	same.OK(t, UpperHalfKernel(t.Context(), got, old))
	same.Bits(t, got, want)

	to, from := make([]int, len(old)-1), make([]int, len(old)-1)
	for i := range to {
		to[i], from[i] = len(to)-1-i, len(to)-i
	}
	got, want = slices.Clone(old), slices.Clone(old)
	Gather(want, want, to, from, 0)
	same.OK(t, GatherKernel(t.Context(), got, got, to, from, 0))
	same.Bits(t, got, want)
}
