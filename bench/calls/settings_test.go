package calls

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"
	_ "unsafe"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/internal/testenv"
)

//go:linkname maxCouriers github.com/gokernel/gokernel/runtime/internal/staging.maxCouriers
var maxCouriers int

//go:linkname trayBytes github.com/gokernel/gokernel/runtime/internal/staging.trayBytes
var trayBytes int

// BenchmarkSettings prints the GB/s of transfers for several numbers of couriers and sizes of tray, beside those of the host's own copy.
func BenchmarkSettings(b *testing.B) {
	const n, size = 1 << 26, 4 << 26
	d, ctx := testenv.CUDA(b), gokernel.WithDevice(context.Background(), "cuda")
	x, y := ones(n), ones(n)
	addr, err := d.Alloc(size)
	check(b, err)
	rate := func(copies float64, f func() error) float64 {
		times := make([]time.Duration, 4)
		for i := range times {
			times[i] = timed(b, f)
		}
		return copies * size / float64(median(times[1:]))
	}
	defer func(couriers, tray int) { maxCouriers, trayBytes = couriers, tray }(maxCouriers, trayBytes)
	for _, tray := range []int{4 << 20, 2 << 20, 1 << 20, 512 << 10} {
		for _, couriers := range []int{16, 12, 8, 4} {
			maxCouriers, trayBytes = couriers, tray
			buffers := make([]byte, couriers*tray)
			fmt.Printf("%4d KiB x %2d of %d: in %4.1f, out %4.1f, saxpy %4.1f, host %4.1f\n", tray>>10, couriers, runtime.GOMAXPROCS(0),
				rate(1, func() error { return d.Write(addr, bytesOf(x)) }),
				rate(1, func() error { return d.Read(bytesOf(y), addr) }),
				rate(3, func() error { return cmp.Or(SaxpyKernel(ctx, 2, x, y)) }),
				rate(1, func() error {
					var wg sync.WaitGroup
					for c := range couriers {
						wg.Go(func() {
							for at := c * tray; at < size; at += couriers * tray {
								copy(buffers[c*tray:][:tray], bytesOf(x)[at:])
							}
						})
					}
					wg.Wait()
					return nil
				}))
		}
	}
	for b.Loop() {
		time.Sleep(100 * time.Millisecond)
	}
}
