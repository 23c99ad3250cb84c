package passes

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

func TestHowRunsAreMoved(t *testing.T) {
	type moved struct {
		run, loads, stores int // of vectors
		guarded            bool
	}
	for name, want := range map[string]moved{
		"Brighten":  {16, 1, 1, false},
		"Widen":     {4, 0, 1, false},
		"Reds":      {1, 0, 0, false},
		"SumBytes":  {64, 4 + 3, 0, false},
		"SumFrom":   {16, 4 + 3, 0, false},
		"Positive":  {16, 4 + 3, 0, false},
		"SumOfFive": {8, 5 * 4, 0, true},
	} {
		r := compileSample(t, name)
		fast := kernelOf(t, r, r.Plan.Fast)
		guarded := slices.ContainsFunc(r.Plan.Guards, func(g plan.Guard) bool { return g.Kind == plan.Aligned })
		if got := (moved{r.Plan.Fast.Run, len(valuesOf(fast, ir.LoadVec)), len(valuesOf(fast, ir.StoreVec)), guarded}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
