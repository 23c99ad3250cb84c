// Host code may call recover from within loops that hold kernel loops, and from a kernel loop itself.
package recovering // in order

import (
	"testing"

	"programs/same"
)

//gokernel:parallel
func InRange(x, steps []int) {
	defer func() {
		for _, v := range steps {
			recover()
			//gokernel:parallel
			for i := range x {
				x[i] += v
			}
		}
	}()
	panic("lost")
}

//gokernel:parallel
func InPost(x []int) {
	defer func() {
		for ; x[0] < 2; x[1], _ = x[0], recover() {
			//gokernel:parallel
			for i := range x {
				x[i]++
			}
		}
	}()
	panic("lost")
}

//gokernel:parallel
func InKernel(x []int) {
	defer func() {
		//gokernel:parallel
		for i := range x {
			if recover() != nil {
				x[i] = -1
			}
		}
	}()
	panic("lost")
}

func Check(t *testing.T) {
	got, want := make([]int, 100), make([]int, 100)
	InPost(want)
	same.OK(t, InPostKernel(t.Context(), got))
	InRange(want, []int{1, 2})
	same.OK(t, InRangeKernel(t.Context(), got, []int{1, 2}))
	InKernel(want)
	same.OK(t, InKernelKernel(t.Context(), got))
	same.Bits(t, got, want)
}
