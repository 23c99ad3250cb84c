package fusion

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/internal/testenv"
)

func BenchmarkMapSum(b *testing.B) {
	b.Run("cuda", func(b *testing.B) { testenv.CUDA(b); compare(b, "cuda") })
	b.Run("opencl", func(b *testing.B) { testenv.OpenCL(b); compare(b, "opencl") })
}

// compare calls the two in turn on kept data, and takes their medians.
func compare(b *testing.B, device string) {
	const n = 1 << 26
	ctx := gokernel.WithDevice(b.Context(), device)
	x, y := slices.Repeat([]float32{3}, n), slices.Repeat([]float32{1}, n)
	kept := gokernel.Keep(x, y)
	timed := func(distance func(context.Context, []float32, []float32) (float32, error)) time.Duration {
		start := time.Now()
		if sum, err := distance(ctx, x, y); err != nil || sum != 4*n {
			b.Fatalf("got %v, %v, want %d", sum, err, 4*n)
		}
		return time.Since(start)
	}
	timed(SingleKernel)
	timed(SplitKernel)
	var single, split []time.Duration
	for b.Loop() {
		single, split = append(single, timed(SingleKernel)), append(split, timed(SplitKernel))
	}
	if err := kept.Close(); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(single), "µs-single")
	b.ReportMetric(median(split), "µs-split")
	b.ReportMetric(median(split)/median(single), "x-single")
}

func median(times []time.Duration) (microseconds float64) {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Microsecond)
}
