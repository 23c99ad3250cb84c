// The terms of a scan never go round a loop from which a panic of their iteration keeps the plain function.
package scanguards

import (
	"testing"

	"programs/same"
)

func mustBePositive(v int) {
	if v <= 0 {
		panic("not positive")
	}
}

//gokernel:reduce
func Asserted(x, offsets []int) (twos int) {
	for i, v := range x {
		mustBePositive(v)
		for offsets[i] = twos; v%2 == 0; v /= 2 {
			twos++
		}
	}
	return twos
}

//gokernel:reduce
func Divided(x, offsets []int) (twos int) {
	for i, v := range x {
		offsets[i] = twos + 1000/v
		for ; v%2 == 0; v /= 2 {
			twos++
		}
	}
	return twos
}

func Check(t *testing.T) {
	x := make([]int, same.Sized(100000, 600))
	for i := range x {
		x[i] = i + 1
	}
	x[2*len(x)/3] = 0
	offsets := make([]int, len(x))
	_, err := AssertedKernel(t.Context(), x, offsets)
	same.Panic(t, err, func() { Asserted(x, offsets) })
	_, err = DividedKernel(t.Context(), x, offsets)
	same.Panic(t, err, func() { Divided(x, offsets) })
}
