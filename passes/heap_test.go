package passes

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
)

func TestKernelsPayOnlyForWhatTheyUse(t *testing.T) {
	for _, c := range []struct {
		name            string
		heap, recursive bool
	}{
		{name: "Saxpy"},
		{name: "Vectors"}, // it allocates, calls through an interface and makes a closure, all of which vanish
		{name: "Boxes", heap: true},
		{name: "Scratch", heap: true},
		{name: "Depths", recursive: true},
	} {
		r := compileSample(t, c.name)
		if r.Plan.Heap != c.heap || r.Plan.Recursive != c.recursive {
			t.Errorf("%s: heap %v and recursion %v, want %v and %v", c.name, r.Plan.Heap, r.Plan.Recursive, c.heap, c.recursive)
		}
		if c.heap || c.recursive {
			continue
		}
		for _, k := range r.Kernels {
			if len(valuesOf(k, ir.Call))+len(valuesOf(k, ir.AtomicAdd)) > 0 || k.PrivateBytes > 0 || r.Plan.General.Frame > 0 {
				t.Errorf("%s has a call, an allocation or a variable in memory:\n%s", c.name, k)
			}
		}
	}
}

func TestOnlyStoresThatPublishHaveBarriers(t *testing.T) {
	for name, want := range map[string]bool{"Boxes": true, "Scratch": false} {
		u := compileThrough(t, name, "heap")
		if got := slices.Contains(calls.Reached(u.iterate), u.runtime("Stored")); got != want {
			t.Errorf("%s has a barrier: %v, want %v", name, got, want)
		}
	}
}
