package binconversions

import (
	"testing"
	"unsafe"

	"programs/same"
)

type Counts []int32

// A conversion of the iteration's own memory is no histogram: the iteration reads it under its other name.
//
//gokernel:reduce
func Own(x, out []int32) (sum int32) {
	for i, v := range x {
		scratch := make([]int32, 4)
		named := Counts(scratch)
		named[v&3] += v
		var array [4]int32
		half := (*[2]int32)(array[2:])
		half[v&1] -= v
		word := uint64(v)
		parts := (*[2]uint32)(unsafe.Pointer(&word))
		parts[v&1] ^= 5
		Counts(scratch)[v>>2&3]++
		out[i] = scratch[1] + 3*array[3] + int32(word) + int32(word>>32)
		sum += v
	}
	return sum
}

// A conversion of the caller's memory is one, with or without a variable for it.
//
//gokernel:reduce
func Shared(x, first, second []int32) {
	for _, v := range x {
		from := v & 4
		four := (*[4]int32)(first[from:])
		four[v&3] += v
		Counts(second)[v&7]++
	}
}

// An index that has been a float no longer keeps iterations apart.
//
//gokernel:reduce
func Resample(x, bins []int32, scale float64) {
	for i, v := range x {
		bins[int(float64(i)*scale)] += v
	}
}

func Check(t *testing.T) {
	x := make([]int32, same.Sized(50_000, 300))
	for i := range x {
		x[i] = int32(i * i % 29)
	}
	got, want := make([]int32, len(x)), make([]int32, len(x))
	sum, err := OwnKernel(t.Context(), x, got)
	same.OK(t, err)
	same.Bits(t, sum, Own(x, want))
	same.Bits(t, got, want)

	got, want = make([]int32, 16), make([]int32, 16)
	Shared(x, want[:8], want[8:])
	same.OK(t, SharedKernel(t.Context(), x, got[:8], got[8:]))
	same.Bits(t, got, want)

	scale := 16 / float64(len(x))
	Resample(x, want, scale)
	same.OK(t, ResampleKernel(t.Context(), x, got, scale))
	same.Bits(t, got, want)
}
