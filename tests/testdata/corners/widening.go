// A sum wraps before its sign is extended. NVIDIA's OpenCL compiler forgets that where it finds a closed form for a loop.
package widening

import (
	"math"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Digest(out []uint64, x []int32, y []uint64, rounds int) (total uint64) {
	for i, v := range x {
		h := y[i]
		if h&2 == 0 {
			h = h*31 + uint64(i)
		}
		h = h*31 + uint64(v)
		h = h*31 + y[i]>>3
		h = h*31 + uint64(v>>7)
		h = h*31 + uint64(v+77)
		out[i] = h
		total += h
		for range rounds & 3 {
			total -= -h
		}
	}
	return total
}

func Check(t *testing.T) {
	x, y := make([]int32, 600), make([]uint64, 600)
	for i := range x {
		x[i], y[i] = math.MaxInt32-int32(i%100), uint64(i)*math.MaxInt64
	}
	for rounds := range 4 {
		got, want := make([]uint64, len(x)), make([]uint64, len(x))
		total, err := DigestKernel(t.Context(), got, x, y, rounds)
		same.OK(t, err)
		same.Bits(t, total, Digest(want, x, y, rounds))
		same.Bits(t, got, want)
	}
}
