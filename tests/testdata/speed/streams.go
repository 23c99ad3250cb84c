// Loops over tens of megabytes of ordinary slices run in pieces. They store what the plain loop
// does and nothing else, at odd sizes and alignments, and panic where it does.
//
// large
// race
package streams

import (
	"os"
	"slices"
	"sync"
	"testing"

	"programs/same"
)

//gokernel:parallel
func Blend(out, acc []int32, x []int64, palette []int32) {
	for i := range x {
		out[i] = palette[x[i]&255]
		acc[i] += int32(x[i])
	}
}

//gokernel:parallel
func Smooth(out, x []int64) {
	for i := len(x) - 2; i > 0; i-- {
		out[i] = x[i-1] + x[i+1]
	}
}

//gokernel:parallel dims=2
func Blur(out, in []int32, width, height int) {
	for y := 1; y < height-1; y++ {
		for x := 1; x < width-1; x++ {
			out[y*width+x] = in[(y-1)*width+x] + in[y*width+x-1] + in[y*width+x] + in[(y+1)*width+x]
		}
	}
}

type Cell struct{ Value, Foreign int64 }

//gokernel:parallel
func Invert(cells []Cell) {
	for i := range cells {
		if cells[i].Value%3 != 1 {
			cells[i].Value = 1 << 40 / cells[i].Value
		}
	}
}

const n = 3<<20 + 77

func ramp[T int32 | int64](n int) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = T(i*7 + 1)
	}
	return s
}

func equal[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Error("the results differ")
	}
}

func Check(t *testing.T) {
	x, palette := ramp[int64](n), ramp[int32](256)
	for _, skip := range []int{0, 1} {
		out, acc, wantOut, wantAcc := ramp[int32](n+9), ramp[int32](n+9), ramp[int32](n+9), ramp[int32](n+9)
		same.OK(t, BlendKernel(t.Context(), out[skip:], acc[4*skip:], x, palette))
		Blend(wantOut[skip:], wantAcc[4*skip:], x, palette)
		equal(t, out, wantOut)
		equal(t, acc, wantAcc)
	}

	got, want := ramp[int64](n), ramp[int64](n)
	in, _ := same.Moved(t, func() error { return SmoothKernel(t.Context(), got, x) })
	Smooth(want, x)
	equal(t, got, want)
	if device := os.Getenv("GOKERNEL_DEVICE"); device != "cpu" && (in <= 8*n || in > 8*n+1<<10) {
		t.Errorf("%d bytes are sent, want the %d of x and a few that neighbouring pieces share", in, 8*n)
	}
	checkNest(t)
	checkNeighbours(t)
}

func checkNest(t *testing.T) {
	const width, height = 1021, 3001
	image, got, want := ramp[int32](width*height), ramp[int32](width*height), ramp[int32](width*height)
	_, out := same.Moved(t, func() error { return BlurKernel(t.Context(), got, image, width, height) })
	Blur(want, image, width, height)
	equal(t, got, want)
	// A staged loop would fetch the edges between its pieces too.
	if staged := 4 * (width*(height-2) - 2); out >= staged {
		t.Errorf("%d bytes are fetched, want fewer than %d", out, staged)
	}
}

// checkNeighbours has another goroutine write the fields that the loop does not.
func checkNeighbours(t *testing.T) {
	const zero = n / 3
	got := make([]Cell, n/2)
	for i := range got {
		got[i].Value = int64(i - zero)
	}
	want := slices.Clone(got)
	var wg sync.WaitGroup
	wg.Go(func() {
		for i := range got {
			got[i].Foreign, want[i].Foreign = 1, 1
		}
	})
	err := InvertKernel(t.Context(), got)
	wg.Wait()
	same.Panic(t, err, func() { Invert(want) })
	equal(t, got[:zero+1], want[:zero+1])
	if slices.ContainsFunc(got, func(c Cell) bool { return c.Foreign != 1 }) {
		t.Error("another goroutine's write is undone")
	}
}
