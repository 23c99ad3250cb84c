package calls

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/internal/testenv"
	"github.com/gokernel/gokernel/runtime/driver"
)

// against times ours and then its peer. It reports the ratio of their medians, and the difference.
func against(b *testing.B, ours, peer func() error) {
	b.Helper()
	check(b, ours())
	check(b, peer())
	b.ReportAllocs()
	var times []time.Duration
	for b.Loop() {
		times = append(times, timed(b, ours))
	}
	own := median(times)
	for i := range times {
		times[i] = timed(b, peer)
	}
	b.ReportMetric(float64(own)/float64(median(times)), "x-peer")
	b.ReportMetric(float64(own-median(times))/1e3, "µs-over")
}

func timed(b *testing.B, f func() error) time.Duration {
	start := time.Now()
	check(b, f())
	return time.Since(start)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func check(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}

// onEachDriver gives a context for stubs, and the same device without the runtime, for peers.
func onEachDriver(b *testing.B, run func(*testing.B, context.Context, driver.Device)) {
	b.Run("cuda", func(b *testing.B) { run(b, gokernel.WithDevice(b.Context(), "cuda"), testenv.CUDA(b)) })
	b.Run("opencl", func(b *testing.B) { run(b, gokernel.WithDevice(b.Context(), "opencl"), testenv.OpenCL(b)) })
}

// ones has all its pages in memory.
func ones(n int) []float32 { return slices.Repeat([]float32{1}, n) }
