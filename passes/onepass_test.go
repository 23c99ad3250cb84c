package passes

import (
	"testing"

	"github.com/gokernel/gokernel/ir"
)

func TestLightExactLoopsHaveOnePass(t *testing.T) {
	for name, want := range map[string]bool{"Offsets": true, "Positive": true, "Split": false, "Sum": false} {
		r := compileSample(t, name)
		if got := r.Plan.OnePass.Kernel.Name != ""; got != want {
			t.Errorf("%s: having one pass is %t", name, got)
		} else if got {
			k := kernelOf(t, r, r.Plan.OnePass.Kernel)
			if k.PrivateBytes > 0 || r.Plan.OnePass.Kernel.Frame > 0 || len(valuesOf(k, ir.LoadVec)) == 0 || len(valuesOf(k, ir.AtomicAdd)) != 1 {
				t.Errorf("%s does not draw one ticket and keep its run in registers:\n%s", name, k)
			}
		}
	}
}

func TestLightSumsJoinInTwoSteps(t *testing.T) {
	r := compileSample(t, "Sum")
	fast := kernelOf(t, r, r.Plan.Fast)
	if loops := fast.NaturalLoops(fast.Dominators()).Loops; len(loops) != 1 || len(valuesOf(fast, ir.Barrier)) != 3 {
		t.Errorf("want one loop, over tiles, with three barriers:\n%s", fast)
	}
}
