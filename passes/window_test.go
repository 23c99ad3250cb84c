package passes

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/ir"
)

func TestStoresAtRunningIndexesHaveWindows(t *testing.T) {
	for name, want := range map[string][]ir.Type{"Compacted": {ir.I32}, "Unzipped": {ir.F32, ir.I32}, "ReadBack": nil, "FarApart": nil, "Offsets": nil} {
		var got []ir.Type
		for _, w := range compileThrough(t, name, "vectors").windows {
			got = append(got, w.typ)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got windows of %v, want %v", name, got, want)
		}
	}
}

func TestWindowsAreFlaggedInGroupMemory(t *testing.T) {
	r := compileSample(t, "Compacted")
	k := kernelOf(t, r, r.Plan.OnePass.Kernel)
	flags := slices.DeleteFunc(valuesOf(k, ir.Store), func(v *ir.Value) bool {
		return v.Space != ir.Group || v.Moved() != ir.I8 || !v.Args[1].IsConst(1)
	})
	if len(flags) != r.Plan.OnePass.Kernel.Run || k.PrivateBytes > 0 {
		t.Errorf("got %d flags, want one for each iteration of a run that is in registers:\n%s", len(flags), k)
	}
}
