// A relaxation in place, whose rows take alternate columns and so never meet.
package redblack

import (
	"testing"

	"programs/same"
)

//gokernel:parallel
func Relax(x []float64, rows, columns, colour int) {
	for i := 1; i < rows-1; i++ {
		for j := 1 + (i+colour)%2; j < columns-1; j += 2 {
			at := i*columns + j
			x[at] = (x[at-columns] + x[at+columns] + x[at-1] + x[at+1]) / 4
		}
	}
}

func Check(t *testing.T) {
	rows, columns := same.Sized(301, 9), same.Sized(206, 8)
	got, want := make([]float64, rows*columns), make([]float64, rows*columns)
	for i := range got {
		got[i], want[i] = float64(i%13), float64(i%13)
	}
	for colour := range 4 {
		same.OK(t, RelaxKernel(t.Context(), got, rows, columns, colour))
		Relax(want, rows, columns, colour)
	}
	same.Bits(t, got, want)
}
