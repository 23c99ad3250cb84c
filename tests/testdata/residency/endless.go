// A host loop has math.MaxInt for "no limit", and stops by itself.
package endless

import (
	"math"
	"testing"

	"programs/same"
)

//gokernel:parallel
func Sample(x []int, limit int) (s int) {
	for range 2 {
		//gokernel:parallel
		for i := range x {
			x[i] += i
		}
		for j := 0; j < limit; j++ {
			if 2*j >= len(x) {
				break
			}
			s += x[2*j]
		}
		//gokernel:parallel
		for i := range x {
			x[i] ^= 5
		}
		for j := range limit {
			if 4*j >= len(x) {
				break
			}
			s += x[4*j]
		}
	}
	return s
}

func Check(t *testing.T) {
	for _, limit := range []int{1 << 40, math.MaxInt} {
		got, err := SampleKernel(t.Context(), make([]int, 3000), limit)
		same.OK(t, err)
		if want := Sample(make([]int, 3000), limit); got != want {
			t.Errorf("limit %d: got %d, want %d", limit, got, want)
		}
	}
}
