// A long loop leaves its first iterations to another launch, where that aligns the runs of the others.
//
// large
package peeled

import (
	"bytes"
	"os"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

//gokernel:parallel
func Stir(x, y []byte, from int) {
	for i := from; i < len(x); i++ {
		y[i] += 3*x[i] + byte(i>>3)
	}
}

func Check(t *testing.T) {
	const n = 1<<21 - 64 // few enough for one step on any device
	x, y := make([]byte, n), make([]byte, n)
	for i := range x {
		x[i] = byte(i * i >> 4)
	}
	want := bytes.Clone(y)
	kept := gokernel.Keep(x, y)
	defer kept.Close()
	for _, c := range []struct{ x, y, from, length, launches int }{
		{0, 0, 0, n, 1},
		{0, 0, 1, n, 2},      // the rest is whole runs
		{3, 3, 0, n - 16, 3}, // some are left at the end too
		{0, 9, 0, n - 9, 2},  // stores come first
		{5, 0, 0, n - 16, 1},
		{3, 3, 13, n - 3, 1},
		{1, 1, 0, 1 << 10, 1},
	} {
		Stir(x[c.x:][:c.length], want[c.y:], c.from)
		launches := same.Launches(t, func() error { return StirKernel(t.Context(), x[c.x:][:c.length], y[c.y:], c.from) })
		same.OK(t, kept.Fetch())
		if !bytes.Equal(y, want) {
			t.Fatalf("%+v: the results differ", c)
		}
		if os.Getenv("GOKERNEL_DEVICE") != "cpu" && launches != c.launches {
			t.Errorf("%+v: got %d launches", c, launches)
		}
	}
}
