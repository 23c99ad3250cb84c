// Neighbouring loops run as one, with the results of running apart.
package fused

import (
	"testing"

	"programs/same"
)

//gokernel:reduce
func Single(x []float32) (sum float32) {
	for i := range x {
		sum += x[i] * x[i]
	}
	return sum
}

//gokernel:reduce
func MapSum(x []float32) (float32, int) {
	squares := make([]float32, len(x))
	for i, v := range x {
		squares[i] = v * v
	}
	var sum float32
	for _, v := range squares {
		sum += v
	}
	return sum, len(squares)
}

func twice[T int32](v T) T { return v + v }

// Chain has a temporary that is not always assigned, one that is made once for all steps, and a result that is stored.
//
//gokernel:parallel types=int32
func Chain[T int32](x []T, n int) []T {
	out, doubled := make([]T, n), make([]T, n)
	for range 3 {
		odd := make([]T, n)
		//gokernel:parallel
		for i := 1; i < n; i++ {
			doubled[i] = twice(x[i])
			if (x[i]+out[i])%2 == 0 {
				continue
			}
			odd[i] = x[i-1]
		}
		//gokernel:parallel
		for j := 1; j < len(odd); j++ {
			odd[j] += doubled[j]
		}
		//gokernel:parallel
		for i := 1; i < n; i++ {
			out[i] += odd[i] + 1
		}
	}
	return out
}

func Check(t *testing.T) {
	for _, n := range []int{0, 1, 5, 4099} {
		x, whole := make([]float32, n+1)[1:], make([]int32, n)
		for i := range x {
			x[i], whole[i] = float32(i*i%1001)/7, int32(i*i%1001)
		}
		var got, want float32
		var length int
		var chained []int32
		two := same.Launches(t, func() (err error) { got, length, err = MapSumKernel(t.Context(), x); return err })
		one := same.Launches(t, func() (err error) { want, err = SingleKernel(t.Context(), x); return err })
		nine := same.Launches(t, func() (err error) { chained, err = ChainKernel(t.Context(), whole, n); return err })
		same.Bits(t, []any{got, length, chained}, []any{want, n, Chain(whole, n)})
		if two > one || n == 5 && nine > 3 {
			t.Errorf("%d elements: two loops take %d launches, one takes %d, and three steps take %d", n, two, one, nine)
		}
	}
}
