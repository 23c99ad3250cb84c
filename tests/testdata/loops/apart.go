// Iterations that come close to each other in memory, and never meet.
package apart

import (
	"testing"

	"programs/same"
)

//gokernel:parallel
func Tridiagonal(a [][]int) {
	for i := 1; i < len(a)-1; i++ {
		a[i][i-1] = -1
		a[i][i] = 2
		a[i][i+1] = -1
	}
}

//gokernel:parallel
func Wavefront(d [][]int) {
	n := len(d) - 1
	for s := 2; s <= 2*n; s++ {
		//gokernel:parallel
		for i := max(1, s-n); i <= min(n, s-1); i++ {
			j := s - i
			d[i][j] += min(d[i-1][j], d[i][j-1], d[i-1][j-1])
		}
	}
}

//gokernel:parallel
func Checkered(d [][]int) {
	for i := 1; i < len(d); i++ {
		for j := 1; j < len(d); j += 2 {
			d[i][j] = d[i-1][j-1]
		}
	}
}

//gokernel:parallel
func Halves(d [][]int) {
	a, b, c := d[0], d[1], d[2]
	for i := 0; i < 4; i++ {
		a[i] += a[i+4]
	}
	for i := 6; i >= 0; i -= 2 {
		b[i] += b[i+8]
	}
	for i := range c {
		if i < 4 {
			c[i] += c[i+4]
		}
	}
}

//gokernel:parallel
func Ends(a []int, lo int) (first, from, last int) {
	for i := range a {
		if i > 0 {
			a[i] *= 2
		} else {
			first = a[i]
		}
		if i+1 < len(a) {
			continue
		}
		last = a[i]
	}
	for i := len(a) - 1; i >= lo; i-- {
		if i <= lo {
			from = a[i]
		}
	}
	return
}

func square() [][]int {
	d := make([][]int, 20)
	for i := range d {
		for j := range d {
			d[i] = append(d[i], (i*31+j*17)%23+1)
		}
	}
	return d
}

func Check(t *testing.T) {
	got, want := square(), square()
	compare := func(err error, plain func([][]int)) {
		t.Helper()
		same.OK(t, err)
		plain(want)
		same.Bits(t, got, want)
	}
	compare(TridiagonalKernel(t.Context(), got), Tridiagonal)
	compare(WavefrontKernel(t.Context(), got), Wavefront)
	compare(CheckeredKernel(t.Context(), got), Checkered)
	compare(HalvesKernel(t.Context(), got), Halves)

	first, from, last, err := EndsKernel(t.Context(), got[0], 3)
	compare(err, func(d [][]int) {
		x, y, z := Ends(d[0], 3)
		same.Bits(t, []int{first, from, last}, []int{x, y, z})
	})
}
