package calls

import (
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/gokernel/gokernel"
)

// byHand gives each core one of the parts of a range.
func byHand(n int, run func(part, lo, hi int)) error {
	parts := runtime.GOMAXPROCS(0)
	var wg sync.WaitGroup
	for part := range parts {
		wg.Go(func() { run(part, n*part/parts, n*(part+1)/parts) })
	}
	wg.Wait()
	return nil
}

// BenchmarkCPU has the same loops, split by hand, for peers.
func BenchmarkCPU(b *testing.B) {
	ctx := gokernel.WithDevice(b.Context(), "cpu")
	for _, c := range []struct {
		n     int
		pause time.Duration // in which the cores fall asleep
	}{{1 << 18, 0}, {1 << 18, time.Millisecond}, {1 << 24, 0}} {
		n := c.n
		x, y, sums := ones(n), ones(n), make([]float32, runtime.GOMAXPROCS(0))
		b.Run(fmt.Sprint("saxpy/", n, "/", c.pause), func(b *testing.B) {
			againstAfter(b, c.pause, func() error { return SaxpyKernel(ctx, 2, x, y) },
				func() error { return byHand(n, func(_, lo, hi int) { Saxpy(2, x[lo:hi], y[lo:hi]) }) })
		})
		b.Run(fmt.Sprint("dot/", n, "/", c.pause), func(b *testing.B) {
			againstAfter(b, c.pause, func() (err error) { sums[0], err = DotKernel(ctx, x, y); return err },
				func() error { return byHand(n, func(part, lo, hi int) { sums[part] = Dot(x[lo:hi], y[lo:hi]) }) })
		})
	}
	b.Run("uneven", func(b *testing.B) {
		out := make([]uint32, 1<<13)
		against(b, func() error { return TriangleKernel(ctx, out) }, func() error {
			return byHand(len(out), func(part, _, _ int) {
				for i, step := part, runtime.GOMAXPROCS(0); i < len(out); i += step { // which is balanced
					out[i] = churn(i)
				}
			})
		})
	})
}

// BenchmarkTiny has the plain loops for peers. It times a thousand calls at once, so its µs are ns a call.
func BenchmarkTiny(b *testing.B) {
	ctx := gokernel.WithDevice(b.Context(), "cpu")
	x, y := ones(8), ones(8)
	thousand := func(f func() error) func() error {
		return func() (err error) {
			for i := 0; i < 1000 && err == nil; i++ {
				err = f()
			}
			return err
		}
	}
	b.Run("saxpy", func(b *testing.B) {
		against(b, thousand(func() error { return SaxpyKernel(ctx, 2, x, y) }), thousand(func() error { Saxpy(2, x, y); return nil }))
	})
	b.Run("dot", func(b *testing.B) {
		against(b, thousand(func() (err error) { y[0], err = DotKernel(ctx, x, x); return err }), thousand(func() error { y[0] = Dot(x, x); return nil }))
	})
}
