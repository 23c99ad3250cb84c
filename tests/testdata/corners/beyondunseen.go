// What follows a call of code that the compiler has not seen is no dead code: the CPU runs it.
// The signatures are such that the compiler has no func for them, or only a misleading one.
package beyondunseen

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel"
	"programs/same"
)

type (
	amount int
	place  int
	line   int
)

//gokernel:parallel
func Map(out, x []amount, f func(amount) amount) {
	for i := range out {
		out[i] = f(x[i])
	}
}

// Never is the only func of its type.
func Never(place) bool { return false }

//gokernel:parallel
func CopyIf(out, x []amount, wanted func(place) bool) {
	for i := range out {
		if wanted(place(i)) {
			out[i] = x[i] + 1
		}
	}
}

//gokernel:parallel
func Scatter(out, x []amount, locate func(int, *place)) {
	for i := range out {
		var at place
		locate(i, &at)
		out[at] = x[i] + 1
	}
}

//gokernel:parallel
func Rows(out, x []amount, row func(line) iter.Seq[amount]) {
	for i := range out {
		for v := range row(line(i)) {
			out[i] = x[i] + v
		}
	}
}

//gokernel:reduce
func AllAbove(x []*amount, row func(line) iter.Seq[amount]) bool {
	ok := true
	for i := range x {
		for v := range row(line(i)) {
			ok = ok && *x[i] > v
		}
	}
	return ok
}

//gokernel:reduce
func Prefixes(out []amount, term func(amount) amount) {
	var sum amount
	for i := range out {
		sum += term(amount(i))
		out[i] = sum
	}
}

//gokernel:reduce
func Tally(bins []int, n int, key func(line) place) (kept []place) {
	for i := range n {
		k := key(line(i))
		bins[k]++
		if k == 0 {
			kept = append(kept, place(i))
		}
	}
	return kept
}

const n = 100_000 // several blocks

func Check(t *testing.T) {
	same.OK(t, CopyIfKernel(t.Context(), make([]amount, 3), make([]amount, 3), Never))
	t.Setenv("GOKERNEL_PROFILE", "")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, device := range []string{"cpu", "auto"} {
		ctx := gokernel.WithDevice(t.Context(), device)
		overlapping(ctx, t)
		accumulating(ctx, t)
	}
	together(gokernel.WithDevice(t.Context(), "cpu"), t)
}

// together would not end if so short a loop were taken for a light one, and left to one core.
func together(ctx context.Context, t *testing.T) {
	var started sync.WaitGroup
	started.Add(2)
	same.OK(t, MapKernel(ctx, make([]amount, 2), make([]amount, 2), func(v amount) amount {
		started.Done()
		started.Wait()
		return v
	}))
}

func overlapping(ctx context.Context, t *testing.T) {
	step := amount(1)
	next := func(v amount) amount { return v + step }
	always := func(place) bool { return step > 0 }
	locate := func(i int, at *place) { *at = place(i * int(step)) }
	row := func(line) iter.Seq[amount] { return slices.Values([]amount{step}) }
	for _, stub := range []func(out, x []amount) error{
		func(out, x []amount) error { return MapKernel(ctx, out, x, next) },
		func(out, x []amount) error { return CopyIfKernel(ctx, out, x, always) },
		func(out, x []amount) error { return ScatterKernel(ctx, out, x, locate) },
		func(out, x []amount) error { return RowsKernel(ctx, out, x, row) },
	} {
		got, want := make([]amount, 20*n), make([]amount, 20*n)
		Map(want[1:], want, next)
		same.OK(t, stub(got[1:], got))
		same.Bits(t, got[len(got)-1], want[len(want)-1])
	}
}

func accumulating(ctx context.Context, t *testing.T) {
	x := make([]*amount, n)
	x[0] = new(amount)
	ok, err := AllAboveKernel(ctx, x, func(line) iter.Seq[amount] { return slices.Values([]amount{amount(len(x))}) })
	same.OK(t, err)
	same.Bits(t, ok, false)

	var calls atomic.Int64
	term := func(v amount) amount { calls.Add(1); return v }
	got, want := make([]amount, n), make([]amount, n)
	same.OK(t, PrefixesKernel(ctx, got, term))
	same.Bits(t, calls.Load(), int64(n))
	Prefixes(want, term)
	same.Bits(t, got, want)

	bins, wantBins := make([]int, 7), make([]int, 7)
	key := func(i line) place { return place(int(i) % len(bins)) }
	kept, err := TallyKernel(ctx, bins, n, key)
	same.OK(t, err)
	same.Bits(t, kept, Tally(wantBins, n, key))
	same.Bits(t, bins, wantBins)
}
