// Inclusive and in-place exclusive scans from non-zero starts, compaction through a running index, and
// a filter that appends to a nil slice, to a full one, and into spare capacity that the caller can see.
package scans

import (
	"slices"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Inclusive(x []int32, sums []int64, peaks []int32, s int64) int64 {
	peak := int32(-20)
	for i := range x {
		s += int64(x[i])
		sums[i] = s
		peak = max(peak, x[i]+int32(i/100))
		peaks[i] = peak
	}
	return s
}

//gokernel:reduce
func Exclusive(x []int32, s int32) int32 {
	for i, v := range x {
		x[i] = s
		s += v * 1_000_003
	}
	return s
}

//gokernel:reduce
func Compact(dst, x []int32, floor int32, n int) int {
	for _, v := range x {
		if v >= floor {
			dst[n] = v
			n++
		}
	}
	return n
}

type Hit struct {
	At    int
	Value int8
}

//gokernel:reduce
func Filter(out []Hit, x []int32, floor int32) []Hit {
	for i, v := range x {
		if v >= floor {
			out = append(out, Hit{i, int8(v)})
		}
	}
	return out
}

func Check(t *testing.T) {
	for _, n := range []int{0, 1, 256, 257, 1025, 70_001} {
		x := make([]int32, n)
		for i := range x {
			x[i] = int32((i*i+i/7)%199 - 90)
		}
		sums, peaks, wantSums, wantPeaks := make([]int64, n), make([]int32, n), make([]int64, n), make([]int32, n)
		total, err := InclusiveKernel(t.Context(), x, sums, peaks, 1<<40)
		same.OK(t, err)
		same.Bits(t, total, Inclusive(x, wantSums, wantPeaks, 1<<40))
		same.Bits(t, []any{sums, peaks}, []any{wantSums, wantPeaks})

		got, want := slices.Clone(x), slices.Clone(x)
		end, err := ExclusiveKernel(t.Context(), got, -7)
		same.OK(t, err)
		same.Bits(t, end, Exclusive(want, -7))
		same.Bits(t, got, want)

		for _, floor := range []int32{-100, 60, 500} {
			got, want := slices.Repeat([]int32{999}, n+3), slices.Repeat([]int32{999}, n+3)
			kept, err := CompactKernel(t.Context(), got, x, floor, 3)
			same.OK(t, err)
			same.Bits(t, kept, Compact(want, x, floor, 3))
			same.Bits(t, got, want)

			hits, err := FilterKernel(t.Context(), nil, x, floor)
			same.OK(t, err)
			same.Bits(t, hits, Filter(nil, x, floor))
			for _, room := range []int{2, 40, n + 5} {
				gotAll, wantAll := slices.Repeat([]Hit{{-1, 1}}, room), slices.Repeat([]Hit{{-1, 1}}, room)
				hits, err := FilterKernel(t.Context(), gotAll[:2:room], x, floor)
				same.OK(t, err)
				wantHits := Filter(wantAll[:2:room], x, floor)
				same.Bits(t, []any{hits, gotAll}, []any{wantHits, wantAll})
				same.Bits(t, &hits[0] == &gotAll[0], &wantHits[0] == &wantAll[0])
			}
		}
	}
}
