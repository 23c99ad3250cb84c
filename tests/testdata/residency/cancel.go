// A context that ends stops a time-step loop which would go on for ever, and leaves the host with the steps so far.
package cancel

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"programs/same"
)

//gokernel:parallel
func Forever(x []int, seen *int, stopAt int, stop func()) {
	defer func() { *seen = x[len(x)-1] }()
	work := make([]int, len(x))
	for step := 0; ; step++ {
		if step == stopAt {
			stop()
		}
		//gokernel:parallel
		for i := range x {
			work[i]++
			x[i] = work[i]
		}
	}
}

func Check(t *testing.T) {
	const n = 1024
	run := func(ctx context.Context, stopAt int, stop func()) (x []int, seen int) {
		x, seen = make([]int, n), -1
		err := ForeverKernel(ctx, x, &seen, stopAt, stop)
		if err == nil || !errors.Is(err, ctx.Err()) {
			t.Fatalf("got the error %v, want %v", err, ctx.Err())
		}
		return x, seen
	}

	ctx, cancel := context.WithCancel(t.Context())
	x, seen := run(ctx, 5, cancel)
	same.Bits(t, append(x, seen), slices.Repeat([]int{5}, n+1))

	if _, seen := run(ctx, 0, cancel); seen != -1 {
		t.Error("host code ran although the context was done before the call")
	}

	// Here the host claims nothing in the steps before the end.
	ctx, cancel = context.WithCancel(t.Context())
	x, seen = run(ctx, 2, func() { time.AfterFunc(20*time.Millisecond, cancel) })
	if slices.Min(x) < 2 || slices.Max(x)-slices.Min(x) > 1 || seen != x[n-1] {
		t.Errorf("the elements have had from %d to %d steps, and the deferred call saw %d", slices.Min(x), slices.Max(x), seen)
	}
}
