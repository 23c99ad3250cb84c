package driver_test

import (
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gokernel/gokernel/internal/testenv"
	"github.com/gokernel/gokernel/runtime/driver"
)

func TestCommandsRunInOrder(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		p := build(t, d)
		random := rand.New(rand.NewPCG(3, 4))
		const n = 1000
		x, want := make([]uint64, n), make([]uint64, n)
		xs, ys := upload(t, d, x), upload(t, d, want)
		for step := range 12 {
			a := random.Uint64() * uint64(step%3)
			for i := range x {
				x[i] = random.Uint64()
				want[i] += 2 * a * x[i]
			}
			check(t, d.Write(xs, bytesOf(x)))
			for range 2 {
				check(t, p.Launch("axpy", line(3, 64), []uint64{uint64(xs), uint64(ys), a, n}))
			}
			_, err := d.Alloc(256 << step) // moves an OpenCL device's buffer while launches are queued
			check(t, err)
		}
		if !slices.Equal(download[uint64](t, d, ys, n), want) {
			t.Error("the sums differ from Go's")
		}
	})
}

// Large copies leave CUDA's default stream.
func TestLargeCopiesWaitForLaunches(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for a simulator")
	}
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		p := build(t, d)
		const n = 1 << 20
		xs, ys := upload(t, d, slices.Repeat([]uint64{1}, n)), upload(t, d, make([]uint64, n))
		slowly := line(2, 64)
		check(t, p.Launch("axpy", slowly, []uint64{uint64(xs), uint64(ys), 5, n}))
		check(t, d.Write(xs, bytesOf(slices.Repeat([]uint64{100}, n))))
		check(t, p.Launch("axpy", slowly, []uint64{uint64(xs), uint64(ys), 7, n}))
		if got := slices.Compact(download[uint64](t, d, ys, n)); !slices.Equal(got, []uint64{705}) {
			t.Errorf("the sums are %d runs of values, starting with %d; want only 705", len(got), got[0])
		}
	})
}

func TestKernelsSeeTheGrid(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		grid := driver.Grid{Groups: [3]uint32{5, 3, 7}, Lanes: [3]uint32{8, 4, 2}}
		out := upload(t, d, make([]uint32, 6))
		check(t, build(t, d).Launch("shape", grid, []uint64{uint64(out)}))
		if got, want := download[uint32](t, d, out, 6), slices.Concat(grid.Groups[:], grid.Lanes[:]); !slices.Equal(got, want) {
			t.Errorf("groups and lanes are %v, want %v", got, want)
		}
	})
}

func TestFloat32DividesAsInGo(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		random := rand.New(rand.NewPCG(5, 6))
		pairs := make([]float32, 2*4096)
		for i := range pairs {
			pairs[i] = math.Float32frombits(1 + random.Uint32N(math.Float32bits(math.MaxFloat32)))
		}
		addr := upload(t, d, pairs)
		check(t, build(t, d).Launch("divide", line(64, 64), []uint64{uint64(addr)}))
		got := download[float32](t, d, addr, len(pairs))
		for i := 0; i < len(pairs); i += 2 {
			x, y := pairs[i], pairs[i+1]
			if want := []float32{x / y, float32(math.Sqrt(float64(x)))}; !slices.Equal(got[i:i+2], want) {
				t.Fatalf("%g/%g and √%[1]g are %[3]v, want %v", x, y, got[i:i+2], want)
			}
		}
	})
}

func TestADeviceServesAnyGoroutine(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		p := build(t, d)
		one, count := upload(t, d, []uint64{1}), upload(t, d, []uint64{0})
		var turn sync.Mutex
		var wg sync.WaitGroup
		for range 50 {
			wg.Go(func() {
				turn.Lock()
				defer turn.Unlock()
				if err := p.Launch("axpy", line(1, 64), []uint64{uint64(one), uint64(count), 1, 1}); err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		if got := download[uint64](t, d, count, 1)[0]; got != 50 {
			t.Errorf("%d launches ran, want 50", got)
		}
	})
}

func TestBadLaunchesAreErrors(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		p := build(t, d)
		for _, bad := range []struct {
			why, kernel string
			grid        driver.Grid
			params      []uint64
		}{
			{"an unknown kernel", "absent", line(1, 1), nil},
			{"too many parameters", "axpy", line(1, 1), make([]uint64, 1000)},
			{"no groups", "nothing", line(0, 1), nil},
			{"too many lanes", "nothing", line(1, 1<<20), nil},
		} {
			if err := p.Launch(bad.kernel, bad.grid, bad.params); err == nil || !strings.Contains(err.Error(), bad.kernel) {
				t.Errorf("%s: got %v, want an error that names the kernel", bad.why, err)
			}
		}
		check(t, p.Launch("nothing", line(1, 1), nil))
		check(t, d.Wait())
	})
}

func TestBuildErrorsHoldTheCompilersLog(t *testing.T) {
	onEachDriver(t, func(t *testing.T, d driver.Device) {
		_, err := d.Build(driver.Source{
			PTX:    strings.Replace(kernels.PTX, "bra next", "bra misspelt", 1),
			OpenCL: strings.Replace(kernels.OpenCL, "sqrt(x)", "sqrt(misspelt)", 1),
		})
		if err == nil || !strings.Contains(err.Error(), "misspelt") {
			t.Errorf("got %v, want an error that names the misspelt word", err)
		}
		build(t, d)
	})
}

func TestKernelsAssemble(t *testing.T) {
	cubin := filepath.Join(t.TempDir(), "kernels.cubin")
	if out, err := exec.Command(testenv.Ptxas(t), "-arch=sm_90", "-o", cubin, "testdata/kernels.ptx").CombinedOutput(); err != nil {
		t.Errorf("ptxas: %v\n%s", err, out)
	}
}

func BenchmarkLaunchAndWait(b *testing.B) {
	for _, each := range drivers {
		b.Run(each.name, func(b *testing.B) {
			d := each.open(b)
			p := build(b, d)
			params := []uint64{0, 0, 0, 0}
			check(b, p.Launch("axpy", line(1, 64), params))
			check(b, d.Wait())
			for b.Loop() {
				check(b, p.Launch("axpy", line(1, 64), params))
				check(b, d.Wait())
			}
		})
	}
}
