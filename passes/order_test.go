package passes

import (
	"path/filepath"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
)

func TestTerms(t *testing.T) {
	for _, name := range []string{"Offsets", "Clamped", "Records"} {
		t.Run(name, func(t *testing.T) {
			var r report
			u := compileThrough(t, name, "terms")
			showEach(&r, "apart", u.Plan.Scan.Apart)
			for _, level := range u.scan.levels {
				r.WriteString(level.terms.String())
			}
			golden.Compare(t, filepath.Join("testdata", "terms", name+".golden"), r.String())
		})
	}
}

func TestSlotsAndLists(t *testing.T) {
	var r report
	u := compileThrough(t, "Split", "filters")
	showEach(&r, "filter", u.filters)
	r.WriteString(u.iterate.String())
	golden.Compare(t, filepath.Join("testdata", "filters", "Split.golden"), r.String())
}

func TestLightRunsStayInRegisters(t *testing.T) {
	for _, name := range []string{"Offsets", "Records", "Positive"} {
		r := compileSample(t, name)
		fast := kernelOf(t, r, r.Plan.Fast)
		if fast.PrivateBytes > 0 || r.Plan.Fast.Frame > 0 || len(valuesOf(fast, ir.LoadVec)) == 0 {
			t.Errorf("%s does not load vectors into registers:\n%s", name, fast)
		}
	}
}
