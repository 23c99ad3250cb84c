package forms

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/m/units"
	"github.com/gokernel/gokernel"
)

// agree calls a function and its stub, each with fresh arguments, and compares results and arguments.
func agree(t *testing.T, plain, stub any, args func() []any) {
	t.Helper()
	outcome := func(f any, first ...any) string {
		given := args()
		var in []reflect.Value
		for _, arg := range append(first, given...) {
			in = append(in, reflect.ValueOf(arg))
		}
		out := reflect.ValueOf(f).Call(in)
		if first != nil {
			if err := out[len(out)-1]; !err.IsNil() {
				t.Fatal(err)
			}
			out = out[:len(out)-1]
		}
		var b strings.Builder
		for _, v := range append(out, in[len(first):]...) {
			fmt.Fprintln(&b, reflect.Indirect(v))
		}
		return b.String()
	}
	if got, want := outcome(stub, t.Context()), outcome(plain); got != want {
		t.Errorf("got\n%.600s\nwant\n%.600s", got, want)
	}
}

func ints(n int) []int {
	r := rand.New(rand.NewPCG(1, uint64(n)))
	x := make([]int, n)
	for i := range x {
		x[i] = r.IntN(200) - 100
	}
	return x
}

func floats(n int) []float64 {
	special := []float64{0, math.Copysign(0, -1), math.NaN(), 1, -1, 0}
	x := make([]float64, n)
	for i, v := range ints(n) {
		x[i] = special[(v+100)%(3+n%4)]
	}
	return x
}

func TestAgainstPlainGo(t *testing.T) {
	profile := filepath.Join(t.TempDir(), "profile")
	t.Setenv("GOKERNEL_PROFILE", profile)
	for _, n := range []int{0, 1, 2, 39, 20_001} {
		agree(t, Headers, HeadersKernel, func() []any { return []any{ints(n), n, 1 + n%3} })
		agree(t, Outside, OutsideKernel, func() []any { return []any{ints(n + 20), n} })
		agree(t, OperandOnce, OperandOnceKernel, func() []any { return []any{ints(n + 3)} })
		agree(t, Labels, LabelsKernel, func() []any { return []any{ints(n), 3} })
		agree(t, NoBoxes, NoBoxesKernel, func() []any { return []any{ints(n % 50 * (n % 50)), n % 50} })
		agree(t, Marked, MarkedKernel, func() []any { return []any{ints(n), 2} })
		agree(t, OneIteration, OneIterationKernel, func() []any { return []any{ints(n), n / 2} })
		agree(t, Places, PlacesKernel, func() []any { return []any{ints(n), &Stats{Gain: 3, Bins: [4]int{2: -1}}, ints(3), 2} })
		agree(t, Cells, CellsKernel, func() []any { return []any{ints(n), ints(3), ints(2)} })
		agree(t, Quarters, QuartersKernel, func() []any { return []any{ints(n), 0.5, 1i} })
		agree(t, NegativeZero, NegativeZeroKernel, func() []any { return []any{ints(n)} })
		agree(t, Custom, CustomKernel, func() []any { return []any{ints(n), Affine{3, 4}, Affine{5, 6}} })
		agree(t, Foreign, ForeignKernel, func() []any { return []any{ints(n), &units.Trip{Step: 5}} })
		agree(t, Peak, PeakKernel, func() []any { return []any{floats(n)} })
		agree(t, Total[int], TotalKernel[int], func() []any { return []any{ints(n), 3} })
		agree(t, Total[float64], TotalKernel[float64], func() []any { return []any{floats(n % 3), 3.0} })
		agree(t, Ramp[[]int, int, uint16], RampKernel[[]int, int, uint16], func() []any { return []any{ints(n), uint16(n)} })
		agree(t, Hidden, HiddenKernel, func() []any {
			return []any{ints(n), ints(n), ints(n), 1, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0}
		})
		agree(t, Grid{}.Unnamed, Grid{}.UnnamedKernel, func() []any { return []any{0, ints(n), "", "", 1, 2} })
		for _, start := range []float64{0, math.NaN(), 5, -5} {
			agree(t, Extremes, ExtremesKernel, func() []any { return []any{floats(n), start} })
		}
		units.SetFactors(n, 7)
	}
	agree(t, ArrayIsCopied, ArrayIsCopiedKernel, func() []any { return []any{[8]int(ints(8)), (*[8]int)(ints(9)), ints(8)} })
	for _, size := range [][3]int{{0, 2, 2}, {2, 0, 2}, {2, 2, 0}, {1, 1, 1}, {37, 29, 31}} {
		got, want := Grid{size[0], size[1], size[2], ints(40_000)}, Grid{size[0], size[1], size[2], ints(40_000)}
		if x, err := got.FillKernel(t.Context(), ints(30)); err != nil || x != want.Fill(ints(30)) || !reflect.DeepEqual(got, want) {
			t.Errorf("Fill on %v differs: %d, %v", size, x, err)
		}
	}

	lines, err := os.ReadFile(profile)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(lines)) {
		if strings.Contains(line, "in_order") && !strings.Contains(line, "OperandOnce") {
			t.Errorf("a loop was left to plain Go: %s", line)
		}
	}
}

func TestLoopsLeftToPlainGo(t *testing.T) {
	agree(t, Wraps, WrapsKernel, func() []any { return []any{ints(256)} })
	agree(t, Places, PlacesKernel, func() []any { return []any{ints(99), &Stats{Gain: 3}, ints(3), 0} })
}

func TestStateAfterAPanic(t *testing.T) {
	x := func() []int { return append(append([]int{5, 1, 9}, 0), ints(30_000)...) }
	agree(t, AtPanic, AtPanicKernel, func() []any { return []any{x()} })
	agree(t, Guarded, GuardedKernel, func() []any { return []any{x()} })
	if at, err := CounterAtPanicKernel(t.Context(), x(), x()); at != 3 || err != nil {
		t.Errorf("the counter is %d, with error %v", at, err)
	}
}

func TestAPanicNamesTheUsersLine(t *testing.T) {
	for _, device := range []string{"seq", os.Getenv("GOKERNEL_DEVICE")} {
		err := LineKernel(gokernel.WithDevice(t.Context(), device), ints(1), 5)
		if err == nil || !strings.Contains(err.Error(), "names.go:53") {
			t.Errorf("on %s: %v", device, err)
		}
	}
}

func TestTheFunctionsOwnError(t *testing.T) {
	if _, err := Checked(t.Context(), nil); !errors.Is(err, errEmpty) {
		t.Error(err)
	}
	if n, err := Checked(t.Context(), ints(3), true); n != 9 || err != nil {
		t.Error(n, err)
	}
}

func TestEach(t *testing.T) {
	roots, err := RootKernel(t.Context(), []float64{4, 9}, 10, 0, 0)
	images, err2 := Affine{2, 1}.ApplyKernel(t.Context(), []uint32{1, 5})
	largest, err3 := LargerKernel(t.Context(), 4, []int{3, 8, 5})
	if got := fmt.Sprint(roots, images, largest, errors.Join(err, err2, err3)); got != "[14 15] [3 11] 8 <nil>" {
		t.Error(got)
	}
}

func TestTypeArguments(t *testing.T) {
	v := Vector[int]{[]int{1, 2}}
	if err := v.DoubleKernel(t.Context()); err != nil || v.Items[1] != 4 {
		t.Error(v, err)
	}
	if sum, err := TotalKernel(gokernel.WithDevice(t.Context(), "cpu"), []uint16{1, 2}, 3); sum != 9 || err != nil {
		t.Error(sum, err)
	}
	_, err := TotalKernel(gokernel.WithDevice(t.Context(), "opencl"), []uint16{1, 2}, 3)
	if err == nil || !strings.Contains(err.Error(), "types=int,float64,int8") {
		t.Errorf("an unlisted type on a named device gives %v", err)
	}
}
