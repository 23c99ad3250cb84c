package large

import (
	"context"
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gokernel/gokernel"
)

var scale = flag.Int("scale", 1, "multiplies the work; 1 suits a few cores, and 256 a large GPU")

// onDevice is the context of the device, or list, in GOKERNEL_DEVICE.
func onDevice(b *testing.B) (ctx context.Context, names []string) {
	setting := os.Getenv("GOKERNEL_DEVICE")
	if setting == "" {
		b.Skip("set GOKERNEL_DEVICE")
	}
	return context.WithoutCancel(b.Context()), strings.Split(setting, ",")
}

func timed(b *testing.B, f func() error) time.Duration {
	b.Helper()
	start := time.Now()
	if err := f(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}

// A workload runs its loop with some effort, from 0 to 1, and returns a digest of the results.
type workload func(ctx context.Context, effort float64) (float32, error)

func eachUneven(b *testing.B, run func(*testing.B, workload)) {
	b.Run("escape", func(b *testing.B) {
		side := min(512**scale, 4096)
		counts := make([]int32, side*side)
		run(b, func(ctx context.Context, effort float64) (digest float32, err error) {
			err = EscapeKernel(ctx, counts, side, 1+int(effort*float64(*scale<<31/(side*side))))
			for i := 0; err == nil && i < len(counts); i += 4099 {
				digest += float32(counts[i])
			}
			return digest, err
		})
	})
	b.Run("triangle", func(b *testing.B) {
		n := min(*scale<<17, 1<<24) + 77
		run(b, func(ctx context.Context, effort float64) (float32, error) {
			return TriangleKernel(ctx, n, int(effort*float64(*scale<<31/n)))
		})
	})
}

// BenchmarkFinish has the first device of a list for its peer. The spread is between the first device to finish and the last.
func BenchmarkFinish(b *testing.B) {
	ctx, names := onDevice(b)
	eachUneven(b, func(b *testing.B, work workload) {
		var last gokernel.Profile
		var got, want float32
		together := func(effort float64) time.Duration {
			return timed(b, func() (err error) {
				got, err = work(gokernel.WithProfile(ctx, func(p gokernel.Profile) { last = p }), effort)
				return err
			})
		}
		together(0)
		alone := timed(b, func() (err error) { want, err = work(gokernel.WithDevice(ctx, names[0]), 1); return err })
		var spread, spreads, ratio float64
		for b.Loop() {
			ratio = max(ratio, float64(together(1))/float64(alone))
			var ends []time.Duration
			for _, p := range last.Loops {
				ends = append(ends, p.Time)
				b.Logf("%s: %d iterations in %v", p.Device, p.Iterations, p.Time)
			}
			latest := 100 * (1 - float64(slices.Min(ends))/float64(slices.Max(ends)))
			if spread, spreads = max(spread, latest), spreads+latest; got != want {
				b.Fatalf("got %v, want %v", got, want)
			}
		}
		b.ReportMetric(spreads/float64(b.N), "%-mean-spread")
		b.ReportMetric(spread, "%-worst-spread")
		b.ReportMetric(ratio, "x-peer")
		b.ReportMetric(float64(last.Launches), "launches")
	})
}

func eachLong(b *testing.B, run func(*testing.B, workload)) {
	eachUneven(b, run)
	b.Run("multiply", func(b *testing.B) {
		most := min(1024+32**scale, 16384)
		x, y := slices.Repeat([]float32{1}, most*most), make([]float32, most*most)
		kept := gokernel.Keep(x, y)
		run(b, func(ctx context.Context, effort float64) (float32, error) {
			return 0, MultiplyKernel(ctx, y, x, x, max(256, int(min(effort, 1)*float64(most))))
		})
		timed(b, kept.Close)
	})
}

// BenchmarkCancel gives the longest time from a cancellation to the return, in a long call that follows a quick one.
func BenchmarkCancel(b *testing.B) {
	ctx, _ := onDevice(b)
	eachLong(b, func(b *testing.B, work workload) {
		var worst, delay time.Duration
		for b.Loop() {
			timed(b, func() (err error) { _, err = work(ctx, 0); return err })
			delay += 17 * time.Millisecond
			limited, cancel := context.WithTimeout(ctx, delay)
			deadline, _ := limited.Deadline()
			if _, err := work(limited, 1); errors.Is(err, context.DeadlineExceeded) {
				worst = max(worst, time.Since(deadline))
			} else if err != nil {
				b.Fatal(err)
			}
			cancel()
		}
		b.ReportMetric(float64(worst)/1e6, "ms-late")
	})
}

// BenchmarkSteps times a call that can be cancelled. Its peer cannot, and takes steps that are ten times as long.
func BenchmarkSteps(b *testing.B) {
	ctx, _ := onDevice(b)
	eachLong(b, func(b *testing.B, work workload) {
		under := func(ctx context.Context) time.Duration {
			return timed(b, func() (err error) { _, err = work(ctx, 1); return err })
		}
		under(ctx)
		var ours time.Duration
		peer := under(ctx)
		for b.Loop() {
			ours = under(b.Context())
		}
		b.ReportMetric(float64(ours)/float64(peer), "x-peer")
	})
}

// BenchmarkThroughput gives the bytes that cross the bus each second. Run it with and without GOKERNEL_MEMORY.
func BenchmarkThroughput(b *testing.B) {
	ctx, _ := onDevice(b)
	x, y := slices.Repeat([]float32{1}, *scale<<20), slices.Repeat([]float32{2}, *scale<<20)
	var moved int64
	ctx = gokernel.WithProfile(ctx, func(p gokernel.Profile) { moved += p.BytesIn + p.BytesOut })
	for _, loop := range []struct {
		name string
		run  func() error
	}{
		{"saxpy", func() error { return SaxpyKernel(ctx, 2, x, y) }},
		{"dot", func() (err error) { _, err = DotKernel(ctx, x, y); return err }},
		{"prefix", func() error { return PrefixKernel(ctx, y, x) }},
		{"smooth", func() error { return SmoothKernel(ctx, x, y) }},
	} {
		b.Run(loop.name, func(b *testing.B) {
			timed(b, loop.run)
			for moved = 0; b.Loop(); {
				timed(b, loop.run)
			}
			b.ReportMetric(float64(moved)/float64(b.Elapsed()), "GB/s")
		})
	}
}
