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

// against times ours and its peer by turns, since a machine's speed drifts. It reports the ratio of their medians, and the difference.
func against(b *testing.B, ours, peer func() error) {
	b.Helper()
	againstAfter(b, 0, ours, peer)
}

// againstAfter sleeps before each call that it times.
func againstAfter(b *testing.B, pause time.Duration, ours, peer func() error) {
	b.Helper()
	timed := func(f func() error) time.Duration {
		time.Sleep(pause)
		start := time.Now()
		check(b, f())
		return time.Since(start)
	}
	check(b, ours())
	check(b, peer())
	b.ReportAllocs()
	const turn = 32
	var own, peers []time.Duration
	catchUp := func() {
		for len(peers) < len(own) {
			peers = append(peers, timed(peer))
		}
	}
	for b.Loop() {
		if own = append(own, timed(ours)); len(own)%turn == 0 {
			b.StopTimer()
			catchUp()
			b.StartTimer()
		}
	}
	catchUp()
	b.ReportMetric(float64(median(own))/float64(median(peers)), "x-peer")
	b.ReportMetric(float64(median(own)-median(peers))/1e3, "µs-over")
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
