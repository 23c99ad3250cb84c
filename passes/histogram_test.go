package passes

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/ir"
)

// inSpace counts the values of f that do op in a space.
func inSpace(f *ir.Func, op ir.Op, space ir.Space) int {
	return len(slices.DeleteFunc(valuesOf(f, op), func(v *ir.Value) bool { return v.Space != space }))
}

func TestBytesAreCountedInGroupMemory(t *testing.T) {
	r := compileSample(t, "CountBytes")
	fast := kernelOf(t, r, r.Plan.Fast)
	for _, c := range []struct {
		op    ir.Op
		space ir.Space
		want  int
	}{
		{ir.LoadVec, ir.Global, 1}, {ir.Load, ir.Global, 3 + 4}, // words and bytes, if the run is not aligned
		{ir.Accumulate, ir.Dynamic, 16}, {ir.AtomicCAS, ir.Dynamic, 0},
		{ir.Accumulate, ir.Global, 1}, // the flush
	} {
		if got := inSpace(fast, c.op, c.space); got != c.want {
			t.Errorf("got %d, want %+v:\n%s", got, c, fast)
		}
	}
}

func TestKernelsFlushHoweverTheyEnd(t *testing.T) {
	r := compileSample(t, "Clusters")
	general := kernelOf(t, r, r.Plan.General)
	barriers, dom := valuesOf(general, ir.Barrier), general.Dominators()
	if !r.Plan.General.Fails || !r.Plan.General.Binned || len(barriers) != 2 ||
		slices.ContainsFunc(barriers, func(v *ir.Value) bool { return !dominatesReturns(dom, v.Block) }) {
		t.Errorf("want a kernel that can fail, and two barriers that every thread passes; got %+v:\n%s", r.Plan.General, general)
	}
}

func TestRowsAreLoadedAsVectors(t *testing.T) {
	r := compileSample(t, "ColumnSums")
	fast := kernelOf(t, r, r.Plan.Fast)
	vectors, scalars := inSpace(fast, ir.LoadVec, ir.Global), inSpace(fast, ir.Load, ir.Global)
	if vectors != batchBytes/vectorBytes+1 || scalars != 2 {
		t.Errorf("want a long batch and a short one, with a scalar loop on each side; got %d vector loads and %d others:\n%s", vectors, scalars, fast)
	}
}
