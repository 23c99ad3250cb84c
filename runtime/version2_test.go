package runtime_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/internal/testenv"
	"github.com/gokernel/gokernel/runtime/testdata/version2"
	"github.com/gokernel/gokernel/runtime/testdata/version2/units"
)

// version2Calls give what a function leaves behind. They call its stub, or with a nil context the function itself.
var version2Calls = map[string]func(ctx context.Context) (any, error){
	"Relax": func(ctx context.Context) (_ any, err error) {
		x, log, sum := scrambled[int32](9003, 1000), []int32{7}, int32(0)
		if ctx == nil {
			sum = version2.Relax(x, 3, &log)
		} else {
			kept := gokernel.Keep(x)
			sum, err = version2.RelaxKernel(ctx, x, 3, &log)
			err = errors.Join(err, kept.Close())
		}
		return []any{x, log, sum}, err
	},
	"Blur": func(ctx context.Context) (_ any, err error) {
		floats, bytes := make([]float32, 70*50), make([]uint8, 70*50)
		if ctx == nil {
			version2.Blur(floats, scrambled[float32](70*50, 99), 70, 50)
			version2.Blur(bytes, scrambled[uint8](70*50, 256), 70, 50)
		} else {
			err = errors.Join(version2.BlurAll(ctx, floats, scrambled[float32](70*50, 99), 70, 50),
				version2.BlurAll(ctx, bytes, scrambled[uint8](70*50, 256), 70, 50))
		}
		return []any{floats, bytes}, err
	},
	"Multiply": func(ctx context.Context) (_ any, err error) {
		const n = 150
		c, a, b := make([]int64, n*n), scrambled[int64](n*n, 50), scrambled[int64](n*n, 31)
		if ctx == nil {
			version2.Multiply(c, a, b, n)
		} else {
			err = version2.MultiplyKernel(ctx, c, a, b, n)
		}
		return c, err
	},
	"RowSums": func(ctx context.Context) (_ any, err error) {
		sums, rows := make([]int, 5), scrambled[int32](5*3000, 777)
		if ctx == nil {
			version2.RowSums(sums, rows, 3000)
		} else {
			err = version2.RowSumsKernel(ctx, sums, rows, 3000)
		}
		return sums, err
	},
	"Summarise": func(ctx context.Context) (_ any, err error) {
		s := &version2.Summary{Least: 5, Highest: make([]float64, 40), Remainders: map[int]int{9: 1}}
		x, keys := scrambled[float64](9003, 4001), scrambled[int](9003, 40) // whole numbers, whose sums are exact
		if ctx == nil {
			s.Summarise(x, keys)
		} else {
			err = s.SummariseKernel(ctx, x, keys)
		}
		return s, err
	},
	"Select": func(ctx context.Context) (_ any, err error) {
		x, prefix, odd := scrambled[int32](40003, 1000), make([]int32, 40003), []int32(nil)
		if ctx == nil {
			odd = version2.Select(x, prefix)
		} else {
			odd, err = version2.SelectKernel(ctx, x, prefix)
		}
		return []any{prefix, odd}, err
	},
	"Ramp": func(ctx context.Context) (any, error) {
		steps, more := slices.Values([]int{3, 4}), make(chan int, 1)
		more <- 2
		close(more)
		if ctx == nil {
			return version2.Ramp(5000, steps, more), nil
		}
		return version2.RampKernel(ctx, 5000, steps, more)
	},
	"Later": func(ctx context.Context) (_ any, err error) {
		x, run := scrambled[int](5000, 100), func(f func()) { f() }
		if ctx == nil {
			version2.Later(x, run)
		} else {
			err = version2.LaterKernel(ctx, x, run)
		}
		return x, err
	},
	"Weigh": func(ctx context.Context) (_ any, err error) {
		x, from, w, visits := make([]int32, 5000), scrambled[int32](5000, 99), [100]int32(scrambled[int32](100, 1000)), new(atomic.Int64)
		if ctx == nil {
			version2.Weigh(x, from, w, 3, visits)
		} else {
			err = version2.WeighKernel(ctx, x, from, w, 3, visits)
		}
		return []any{x, visits.Load()}, err
	},
	"Price": func(ctx context.Context) (_ any, err error) {
		version2.Bias, units.Offset = 11, 13
		units.SetScale(17)
		var deep *version2.Tree
		for v := range 300 {
			deep = &version2.Tree{Left: deep, Value: v}
		}
		parcels := []version2.Parcel{
			{Contents: deep, Rate: version2.Double, Labels: [2]string{"é"}, Extras: map[string]int{"é": 4}, Receipt: deep.Left},
			{Contents: version2.Grams{N: 9, Tare: 2}, Rate: version2.Triple, History: make([]int, 1, 2), Done: make(chan struct{})},
		}
		if ctx == nil {
			version2.Price(parcels)
		} else {
			err = version2.PriceKernel(ctx, parcels)
		}
		for i := range parcels {
			parcels[i].Rate, parcels[i].Done = nil, nil // which no two runs have alike
		}
		return []any{parcels, parcels[0].Receipt.Left == deep.Left}, err
	},
	"Mix": func(ctx context.Context) (any, error) {
		x := scrambled[uint8](5000, 256)
		if ctx != nil {
			return units.MixKernel(ctx, x, 4)
		}
		for i, v := range x {
			x[i] = units.Mix(v, 4)
		}
		return x, nil
	},
	"Compose": func(ctx context.Context) (any, error) {
		all, maps := version2.Affine{A: 3, B: 1}, []version2.Affine(nil)
		for _, v := range scrambled[uint32](9003, 1000) {
			maps = append(maps, version2.Affine{A: v | 1, B: v})
		}
		if ctx != nil {
			return version2.ComposeKernel(ctx, all, maps)
		}
		for _, m := range maps {
			all = version2.Compose(all, m)
		}
		return all, nil
	},
}

// scrambled is n whole numbers below limit, in no simple order.
func scrambled[T uint8 | int32 | uint32 | int | int64 | float32 | float64](n, limit int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(uint32(i+1) * 2654435761 >> 8 % uint32(limit))
	}
	return x
}

func TestFilesOfVersion2StillRun(t *testing.T) {
	for _, device := range append(testenv.Devices(t), "auto", "seq") {
		ctx := gokernel.WithDevice(t.Context(), device)
		for name, call := range version2Calls {
			t.Run(device+"/"+name, func(t *testing.T) {
				want, _ := call(nil)
				if got, err := call(ctx); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("the stub differs from the plain function, with the error %v", err)
				}
			})
		}
	}
}

func TestFilesOfVersion2StillLeaveLoops(t *testing.T) {
	table := []int{0, 1, 2, 3, 4}
	for _, device := range testenv.Devices(t) {
		find := func(key int) (int, error) {
			x := make([]int, 5000)
			x[4321], x[4500] = key, 1
			return version2.FindKernel(gokernel.WithDevice(t.Context(), device), x, table)
		}
		if at, err := find(1); at != 4321 || err != version2.ErrNegative {
			t.Errorf("%s: got %d, %v; want 4321, ErrNegative", device, at, err)
		}
		if at, err := find(2); at != 4321 || err != strconv.ErrRange {
			t.Errorf("%s: got %d, %v; want 4321, ErrRange", device, at, err)
		}
		for key, want := range map[int]any{3: version2.Grams{N: 4321, Tare: 3}, 4: "four"} {
			_, err := find(key)
			if panicked, ok := errors.AsType[*gokernel.PanicError](err); !ok || panicked.Value != want {
				t.Errorf("%s: got %v, want a panic with %v", device, err, want)
			}
		}
		if _, err := find(9); err == nil || !strings.Contains(err.Error(), "index out of range [9] with length 5") || !strings.Contains(err.Error(), "objects.go:75") {
			t.Errorf("%s: got %v, want a bad index at objects.go:75", device, err)
		}
	}
}

// These teams have a loop with several latches, which PoCL gets right only when it optimises.
func TestTeamsOfVersion2StillReportTheFirstPanic(t *testing.T) {
	const width = 300
	for _, device := range testenv.Devices(t) {
		for _, length := range []int{width, width + 1, width + 31, width + 65} {
			err := version2.RowSumsKernel(gokernel.WithDevice(t.Context(), device), make([]int, 3), make([]int32, length), width)
			if want := "[" + strconv.Itoa(length) + "] with length"; err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want a bad index of %d", device, err, length)
			}
		}
	}
}

func TestFilesOfVersion2StillPrint(t *testing.T) {
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	for _, device := range testenv.Devices(t) {
		path := filepath.Join(t.TempDir(), "stdout")
		file, err := os.Create(path)
		if err != nil {
			t.Fatal(err)
		}
		os.Stdout = file
		_, err = version2.FindKernel(gokernel.WithDevice(t.Context(), device), []int{1, 0, 1}, []int{0, 5})
		printed, readErr := os.ReadFile(path)
		if err := errors.Join(err, readErr, file.Close()); err != nil || string(printed) != "five\nfive\n" {
			t.Errorf("%s: printed %q, %v", device, printed, err)
		}
	}
}

func TestOldFilesStillPassTheCheck(t *testing.T) {
	t.Setenv("GOKERNEL_CHECK", "1")
	t.Setenv("GOKERNEL_DEVICE", "cpu")
	t.Run("Version1", TestFilesOfVersion1StillRun)
	t.Run("Version2", TestFilesOfVersion2StillRun)
	t.Run("Version3", TestFilesOfVersion3StillRun)
	t.Run("Version4", TestFilesOfVersion4StillRun)
}
