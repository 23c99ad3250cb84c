package runtime

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/runtime/plan"
)

func TestACombinerOfAnOlderPlanSeesTheRegionsThatFoldTakes(t *testing.T) {
	newRig(t)
	f := *gatherPlan
	f.Loops = slices.Clone(f.Loops)
	f.Loops[0].Fold.Spilled = []plan.Param{{Kind: plan.RegionAddr}}

	ctx := on(t, "cuda")
	table, keys := randomGather(5000)
	want, seen := 2*table[7], float32(0)
	kept := gokernel.Keep(table)
	must(t, double(ctx, table, table))
	must(t, stub(ctx, &f, func(call *Call) {
		call.Loop(0, func(l *Loop) {
			Range(l, len(keys))
			l.Bind(&table, &keys)
			Reduce(l, reductionOf(new(float32), func(float32) float32 { return 0 }, func(a, b float32) float32 {
				seen = table[7]
				return a + b
			}, nil))
		})
	}))
	must(t, kept.Close())
	if seen != want {
		t.Errorf("the combiner saw %v, want %v", seen, want)
	}
}
