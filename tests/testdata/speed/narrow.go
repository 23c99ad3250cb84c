// Runs of bytes and of 16-bit elements, short and long, are loaded right at every address.
package narrow

import (
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

//gokernel:parallel types=int8:uint8,int8:int16,int8:int32,uint16:uint16,uint16:int32
func Convert[From int8 | uint16, To uint8 | int16 | uint16 | int32](out []To, x []From) {
	for i, v := range x {
		out[i] = To(v) * 3
	}
}

//gokernel:reduce types=int8,uint16
func Weigh[T int8 | uint16](x []T) (sum int32) {
	for i, v := range x {
		sum += int32(v) * int32(i)
	}
	return sum
}

//gokernel:reduce
func Count(x []int8, bins *[256]int32) {
	for _, v := range x {
		bins[uint8(v)]++
	}
}

func random[T int8 | uint16](n int) []T {
	r, x := rand.New(rand.NewPCG(1, 2)), make([]T, n)
	for i := range x {
		x[i] = T(r.Uint32())
	}
	return x
}

func convert[From int8 | uint16, To uint8 | int16 | uint16 | int32](t *testing.T, x []From) {
	t.Helper()
	got, want := make([]To, len(x)), make([]To, len(x))
	Convert(want, x)
	same.OK(t, ConvertKernel(t.Context(), got, x))
	same.Bits(t, got, want)
}

func weigh[T int8 | uint16](t *testing.T, x []T) {
	t.Helper()
	sum, err := WeighKernel(t.Context(), x)
	same.OK(t, err)
	same.Bits(t, sum, Weigh(x))
}

func Check(t *testing.T) {
	const tile = 1 << 14 // of the longest runs
	bytes, halves := random[int8](tile+16), random[uint16](tile+16)
	kept := gokernel.Keep(bytes, halves)
	defer kept.Close()
	weigh(t, bytes) // which puts them on the device whole
	weigh(t, halves)
	for skip := 1; skip <= 16; skip += same.Sized(1, 5) {
		const few = 200
		convert[int8, uint8](t, bytes[skip:few])
		convert[int8, int16](t, bytes[skip:few])
		convert[int8, int32](t, bytes[skip:few])
		convert[uint16, uint16](t, halves[skip:few])
		convert[uint16, int32](t, halves[skip:few])
		weigh(t, bytes[skip:][:tile])
		weigh(t, halves[skip:][:tile])

		var got, want [256]int32
		Count(bytes[skip:], &want)
		same.OK(t, CountKernel(t.Context(), bytes[skip:], &got))
		same.Bits(t, got, want)
	}
}
