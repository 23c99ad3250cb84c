// Variables that cannot be private: too large, or reached by pointers that may also be the caller's.
package frames

import (
	"testing"

	"programs/same"
)

//gokernel:parallel dims=2
func Large(out *[3][5]int) {
	for i := range 3 {
		for j := range 5 {
			var table [300]int
			for k := i; k < len(table); k += 50 + j {
				table[k] = k + j
			}
			out[i][j] = table[i+50+j] + table[100]
		}
	}
}

//gokernel:reduce
func Either(x, y []int) (sum int) {
	for i := range x {
		own := i
		p := &own
		if x[i]%2 == 0 {
			p = &y[i]
		}
		add(p, 3)
		sum += own
	}
	return sum
}

func add(p *int, v int) { *p += v }

//gokernel:parallel
func Held(x []int) {
	for i := range x {
		a, b := 1, 2
		choices := [3]*int{&a, &x[i], &b}
		*choices[i%3] += 10
		x[i] += 100*a + 1000*b
	}
}

func Check(t *testing.T) {
	var gotGrid, wantGrid [3][5]int
	same.OK(t, LargeKernel(t.Context(), &gotGrid))
	Large(&wantGrid)
	same.Bits(t, gotGrid, wantGrid)

	x := []int{3, 4, 8, 1, 0, 7, 7, 2}
	got, want := make([]int, len(x)), make([]int, len(x))
	sum, err := EitherKernel(t.Context(), x, got)
	same.OK(t, err)
	same.Bits(t, sum, Either(x, want))
	same.OK(t, HeldKernel(t.Context(), got))
	Held(want)
	same.Bits(t, got, want)
}
