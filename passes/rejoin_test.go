package passes

import (
	"testing"

	"github.com/gokernel/gokernel/ir"
)

func TestOnlyChecksUnderConditionsAreRejoined(t *testing.T) {
	for name, each := range map[string]int{"SumOfOddKeys": 1, "Compacted": 1, "Sum": 0, "Gather": 0} {
		r := compileSample(t, name)
		if got, want := len(valuesOf(kernelOf(t, r, r.Plan.Fast), ir.Veil)), each*r.Plan.Fast.Run; got != want {
			t.Errorf("%s has %d veils in a run, want %d", name, got, want)
		}
	}
}
