// A package that declares names which generated code would otherwise take for Go's own.
package predeclared

import (
	"testing"

	"programs/same"
)

func true(ok bool) bool { return ok }

//gokernel:parallel
func Evens(out []bool) {
	for i := range out {
		out[i] = true(i%2 == 0)
	}
}

func Check(t *testing.T) {
	got, want := make([]bool, 9), make([]bool, 9)
	same.OK(t, EvensKernel(t.Context(), got))
	Evens(want)
	same.Bits(t, got, want)
}
