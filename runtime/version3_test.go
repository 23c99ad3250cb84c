package runtime_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/internal/testenv"
	"github.com/gokernel/gokernel/runtime/testdata/version3"
)

func TestFilesOfVersion3StillRun(t *testing.T) {
	for _, device := range append(testenv.Devices(t), "auto", "seq") {
		t.Run(device, func(t *testing.T) {
			for _, n := range []int{7, 40003} {
				runVersion3(gokernel.WithDevice(t.Context(), device), t, n)
			}
		})
	}
}

func runVersion3(ctx context.Context, t *testing.T, n int) {
	wholes := scrambled[float64](n, 1000) // whose sums are exact
	if got, err := version3.DotKernel(ctx, wholes, wholes); err != nil || got != version3.Dot(wholes, wholes) {
		t.Errorf("Dot of %d: got %v, %v", n, got, err)
	}

	got, want, x, places := make([]int, n), make([]int, n), scrambled[int](n, 99), make([]int32, n)
	for i := range places {
		places[i] = int32(n - 1 - i)
	}
	version3.Scatter(want, x, places)
	if err := version3.ScatterKernel(ctx, got, x, places); err != nil || !slices.Equal(got, want) {
		t.Errorf("Scatter of %d differs, with the error %v", n, err)
	}

	version3.Prefixes(want, version3.Square)
	if err := version3.PrefixesKernel(ctx, got, version3.Square); err != nil || !slices.Equal(got, want) {
		t.Errorf("Prefixes of %d differs, with the error %v", n, err)
	}

	const columns = 70
	y, plain, a := make([]int64, n), make([]int64, n), scrambled[int64](n*columns, 50)
	version3.Transform(plain, a, a[:columns])
	if err := version3.TransformKernel(ctx, y, a, a[:columns]); err != nil || !slices.Equal(y, plain) {
		t.Errorf("Transform of %d differs, with the error %v", n, err)
	}
}

func TestScansOfVersion3CallAClosureOnce(t *testing.T) {
	var calls atomic.Int64
	out := make([]int, 100_000)
	err := version3.PrefixesKernel(gokernel.WithDevice(t.Context(), "cpu"), out, func(int) int { calls.Add(1); return 1 })
	if err != nil || int(calls.Load()) != len(out) || out[len(out)-1] != len(out) {
		t.Errorf("got %d calls and the sum %d, with the error %v; want %d of each", calls.Load(), out[len(out)-1], err, len(out))
	}
}
