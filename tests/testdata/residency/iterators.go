// A kernel loop in the body of a range over a func, which may call that body on another goroutine.
package iterators

import (
	"context"
	"errors"
	"testing"

	"programs/same"
)

// elsewhere yields 1, 2 and 3 on a goroutine of its own, and calls before ahead of each.
func elsewhere(before func(step int)) func(func(int) bool) {
	return func(yield func(int) bool) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			for step := 1; step <= 3; step++ {
				if before(step); !yield(step) {
					return
				}
			}
		}()
		<-done
	}
}

//gokernel:parallel
func Steps(x []int, before func(step int)) (finished bool) {
	for step := range elsewhere(before) {
		//gokernel:parallel
		for i := range x {
			x[i] += step * i
		}
	}
	return true
}

func Check(t *testing.T) {
	got, want := make([]int, 1000), make([]int, 1000)
	_, err := StepsKernel(t.Context(), got, func(int) {})
	same.OK(t, err)
	Steps(want, func(int) {})
	same.Bits(t, got, want)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	last := 0
	finished, err := StepsKernel(ctx, got, func(step int) {
		if last = step; step == 2 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || finished || last != 2 {
		t.Errorf("cancelled before step 2, it came to step %d and returned %t, %v", last, finished, err)
	}
}
