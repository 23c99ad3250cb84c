// Nothing is remembered from an earlier call: package-level variables (also those only a helper
// reads), scalars, lengths and the contents of a reused slice are all as they are now.
package globals

import (
	"testing"

	"programs/same"
)

type Tuning struct {
	Offset int
	Negate bool
}

var (
	threshold = 5
	weights   = [4]int{1, 2, 3, 4}
	palette   = []int{10, 20, 30}
	tuning    = &Tuning{Offset: 1}
)

func shade(v int) int {
	v = v*weights[v&3] + palette[v%len(palette)] + tuning.Offset
	if tuning.Negate {
		return -v
	}
	return v
}

//gokernel:parallel
func Render(x, out []int, gain int) {
	for i, v := range x {
		out[i] = gain
		if v > threshold {
			out[i] *= shade(v)
		}
	}
}

func Check(t *testing.T) {
	threshold, weights, palette, tuning = 5, [4]int{1, 2, 3, 4}, []int{10, 20, 30}, &Tuning{Offset: 1}
	x, got, want := make([]int, 4000), make([]int, 4000), make([]int, 4000)
	for i := range x {
		x[i] = i % 101
	}
	n, gain := 1000, 1
	for _, change := range []func(){
		func() {},
		func() { threshold = 60 },
		func() { weights[2] = -9 },
		func() { palette[1] = 777 },
		func() { palette = []int{5, 4, 3, 2, 1} },
		func() { tuning.Negate = true },
		func() { tuning = &Tuning{Offset: -40} },
		func() { gain = 3 },
		func() { x[517] = 100 },
		func() { n = 4000 },
		func() { n, gain = 9, 2 },
	} {
		change()
		same.OK(t, RenderKernel(t.Context(), x[:n], got[:n], gain))
		Render(x[:n], want[:n], gain)
		same.Bits(t, got, want)
	}
}
