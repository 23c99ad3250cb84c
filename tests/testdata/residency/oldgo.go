//go:build go1.21

// A file with a release constraint has that release's language.
package oldgo

import (
	"context"
	"testing"

	"programs/same"
)

//gokernel:parallel
func Steps(x, dts []int) {
	for _, dt := range dts {
		//gokernel:parallel
		for i := range x {
			x[i] += dt
		}
	}
}

//gokernel:reduce
func Sums(x []float64, bins []int, prefix []int) (sum float64, odd []int) {
	n := 0
	for i, v := range x {
		sum += v
		bins[i%len(bins)]++
		n += i
		prefix[i] = n
		if i%2 == 1 {
			odd = append(odd, i)
		}
	}
	return sum, odd
}

func Check(t *testing.T) {
	got, want := make([]int, 300), make([]int, 300)
	same.OK(t, StepsKernel(context.Background(), got, []int{1, 2}))
	Steps(want, []int{1, 2})
	same.Bits(t, got, want)
	x := make([]float64, len(got))
	_, odd, err := SumsKernel(context.Background(), x, make([]int, 3), got)
	same.OK(t, err)
	_, wantOdd := Sums(x, make([]int, 3), want)
	same.Bits(t, [][]int{got, odd}, [][]int{want, wantOdd})
}
