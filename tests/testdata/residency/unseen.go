// Closures and methods that no device has code for run on the CPU, where they see kept values and have each effect once.
package unseen

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gokernel/gokernel"
	"programs/same"
)

//gokernel:parallel
func Increment(x []int) {
	for i := range x {
		x[i]++
	}
}

//gokernel:parallel
func Visit(n int, visit func(int)) {
	for i := range n {
		visit(i)
	}
}

type Source interface{ At(int) int }

//gokernel:parallel
func Read(out []int, source Source) {
	for i := range out {
		out[i] = source.At(i)
	}
}

//gokernel:parallel each
func Apply(item int, f func(int) int) int { return f(item) }

//gokernel:reduce
func AllPositive(x []*int, visit func(int)) bool {
	ok := true
	for i := range x {
		visit(i)
		ok = ok && *x[i] > 0
	}
	return ok
}

// A list's method is unseen because the type is generic.
type list[T any] []T

func (l list[T]) At(i int) T { return l[i] }

func Check(t *testing.T) {
	places := []string{"auto", "cpu"}
	if device := cmp.Or(os.Getenv("GOKERNEL_DEVICE"), "cpu"); device != "cpu" {
		places = append(places, device+",cpu")
	}
	same.OK(t, IncrementKernel(t.Context(), make([]int, 1)))
	t.Setenv("GOKERNEL_PROFILE", "") // under which auto leaves no loop to the stub
	for _, place := range places {
		ctx := gokernel.WithDevice(t.Context(), place)
		for _, n := range []int{4, 50_000} {
			kept(ctx, t, n)
			skippedPanic(ctx, t, n)
		}
		batched(ctx, t)
	}
}

func kept(ctx context.Context, t *testing.T, n int) {
	x, read := make([]int, n), make([]int, n)
	k := gokernel.Keep(x)
	same.OK(t, IncrementKernel(t.Context(), x))
	same.OK(t, VisitKernel(ctx, n, func(i int) { x[i] *= 10 }))
	same.OK(t, IncrementKernel(t.Context(), x))
	same.OK(t, ReadKernel(ctx, read, list[int](x)))
	same.OK(t, k.Close())
	same.Bits(t, x, slices.Repeat([]int{11}, n))
	same.Bits(t, read, slices.Repeat([]int{11}, n))
}

// skippedPanic has a nil pointer that only a block which starts after the first false would follow.
func skippedPanic(ctx context.Context, t *testing.T, n int) {
	x, visits := make([]*int, n), make([]int, n)
	x[0] = new(int)
	ok, err := AllPositiveKernel(ctx, x, func(i int) { visits[i]++ })
	same.OK(t, err)
	same.Bits(t, ok, false)
	same.Bits(t, visits, slices.Repeat([]int{1}, n))
}

func batched(ctx context.Context, t *testing.T) {
	items := 10_000 // too many to be left to the stub
	if testing.Short() {
		items = 50 // each is a launch
	}
	runs := make([]int, items)
	b := gokernel.NewBatcher(ctx, func(ctx context.Context, items []int) ([]int, error) {
		return ApplyKernel(ctx, items, func(i int) int { runs[i]++; return 1 / i })
	}, items, time.Hour)
	var callers sync.WaitGroup
	for i := range items {
		callers.Go(func() {
			if _, err := b.Do(t.Context(), i); (err != nil) != (i == 0) {
				t.Errorf("item %d: got %v", i, err)
			}
		})
	}
	callers.Wait()
	same.Bits(t, runs, slices.Repeat([]int{1}, items))
}
