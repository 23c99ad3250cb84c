// A func literal with a kernel loop meets an error on another goroutine, after its stub has returned, or called back by unknown code.
//
// in order
// race
package detached

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"programs/same"
)

//gokernel:parallel
func Elsewhere(x []int, f func(int) int, started func()) {
	started()
	var wg sync.WaitGroup
	wg.Add(1)
	go func() {
		for x[0] < 3 {
			//gokernel:parallel
			for i := range x {
				x[i] = f(x[i])
			}
		}
		wg.Done()
	}()
	wg.Wait()
}

//gokernel:parallel
func Stepper(x []int) func() {
	return func() {
		//gokernel:parallel
		for i := range x {
			x[i]++
		}
	}
}

//gokernel:parallel types=int
func Callback[T int](x []T, repeat func(step func())) {
	repeat(func() {
		//gokernel:parallel
		for i := range x {
			x[i]++
		}
	})
}

func next(v int) int { return v + 1 }

func nested(depth int, f func()) {
	if depth == 0 {
		f()
	} else {
		nested(depth-1, f)
	}
}

func Check(t *testing.T) {
	const n = 1024
	want := make([]int, n)
	Elsewhere(want, next, func() {})

	x := make([]int, n)
	ctx, cancel := context.WithCancel(t.Context())
	same.Bits(t, ElsewhereKernel(ctx, x, next, cancel) == context.Canceled, true)
	same.Bits(t, x, want)

	x = make([]int, n)
	step := len(x) / n
	if err := ElsewhereKernel(t.Context(), x, func(v int) int { return v + step }, func() {}); err != nil && !strings.Contains(err.Error(), "closure") {
		t.Error(err)
	}
	same.Bits(t, x, want)

	x = make([]int, n)
	ctx, cancel = context.WithCancel(t.Context())
	stepper, err := StepperKernel(ctx, x)
	same.OK(t, err)
	cancel()
	for range 3 {
		stepper()
	}
	same.Bits(t, x, want)

	// On the stub's own goroutine, the context still ends the work.
	x = make([]int, n)
	ctx, cancel = context.WithCancel(t.Context())
	err = CallbackKernel(ctx, x, func(step func()) {
		step()
		cancel()
		nested(100, step)
	})
	same.Bits(t, err == context.Canceled, true)
	same.Bits(t, x, slices.Repeat([]int{1}, n))
}
