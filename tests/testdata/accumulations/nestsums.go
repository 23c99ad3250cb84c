// Reductions whose threads take neighbouring iterations keep the grouping, and the order of ties.
package nestsums

import (
	"testing"

	"programs/same"
)

//gokernel:reduce dims=3
func Volume(u, out []float64, depth, height, width int) (sum float64) {
	for z := range depth {
		for y := range height {
			for x := range width {
				i := (z*height+y)*width + x
				out[i] = float64(z - 2*y + 3*x)
				sum += u[i]
			}
		}
	}
	return sum
}

//gokernel:reduce dims=2
func Least(u []float64, height, width int) (at int32) {
	least := float32(1000)
	for y := range height {
		for x := range width {
			if v := float32(u[y*width+x]); v < least {
				least, at = v, int32(y*width+x)
			}
		}
	}
	return at
}

func balanced(terms []float64) float64 {
	if len(terms) == 1 {
		return terms[0]
	}
	half := 1
	for 2*half < len(terms) {
		half *= 2
	}
	return balanced(terms[:half]) + balanced(terms[half:])
}

func Check(t *testing.T) {
	for _, size := range [][3]int{{5, 3, 301}, {61, 11, 7}, {2100, 1, 1}} {
		n := size[0] * size[1] * size[2]
		u, got, want := make([]float64, n), make([]float64, n), make([]float64, n)
		for i := range u {
			u[i] = float64((i+9)*i%1001) / 7
		}
		u[0] = 1
		sum, err := VolumeKernel(t.Context(), u, got, size[0], size[1], size[2])
		same.OK(t, err)
		Volume(u, want, size[0], size[1], size[2])
		same.Bits(t, []any{sum, got}, []any{balanced(u), want})

		at, err := LeastKernel(t.Context(), u, size[0], size[1]*size[2])
		same.OK(t, err)
		same.Bits(t, at, Least(u, size[0], size[1]*size[2]))
	}
}
