package passes

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
)

// TestGolden shows what a pass leaves of a function of testdata/loops, in testdata/PASS/FUNCTION.golden.
// After a change to the pipeline, run go test ./passes -update and read the difference.
func TestGolden(t *testing.T) {
	for _, c := range []struct {
		pass  string
		funcs []string
		show  func(*report, *unit)
	}{
		{"inline", []string{"Widths"}, (*report).code},
		{"flatten", []string{"Unrolled"}, (*report).code},
		{"inputs", []string{"Saxpy", "Sum"}, (*report).inputs},
		{"regions", []string{"Saxpy", "Stencil", "Follow"}, (*report).regions},
		{"tables", []string{"Clusters"}, (*report).tables},
		{"prove", []string{"Gather", "Product"}, (*report).guards},
		{"escape", []string{"Boxes"}, (*report).code},
		{"heap", []string{"Boxes"}, (*report).code},
		{"status", []string{"Gather", "Depths"}, (*report).sites},
		{"vectors", []string{"Saxpy", "Sum"}, (*report).streams},
		{"histograms", []string{"CountBytes"}, (*report).firstKernel},
		{"frames", []string{"SmallLocal", "LargeLocal"}, (*report).firstKernel},
		{"parameters", []string{"Saxpy"}, (*report).firstKernel},
	} {
		for _, name := range c.funcs {
			t.Run(c.pass+"/"+name, func(t *testing.T) {
				var r report
				c.show(&r, compileThrough(t, name, c.pass))
				golden.Compare(t, filepath.Join("testdata", c.pass, name+".golden"), r.String())
			})
		}
	}
}

// A report is the text of a golden file. Each of its methods shows the part of a unit that one pass decides.
type report struct{ strings.Builder }

func (r *report) line(format string, args ...any) { fmt.Fprintf(&r.Builder, format+"\n", args...) }

func showEach[T any](r *report, what string, items []T) {
	for i, item := range items {
		r.line("%s %d: %+v", what, i, item)
	}
}

func (r *report) code(u *unit) {
	for _, f := range u.funcs() {
		r.WriteString(f.String())
	}
}

func (r *report) inputs(u *unit) {
	for i, in := range u.Plan.Inputs {
		r.line("input %d, %s: %+v", i, u.inputs[i].name, in)
	}
	r.code(u)
}

func (r *report) regions(u *unit) {
	for _, region := range u.Plan.Regions {
		r.line("region %s: %+v", u.inputs[region.Input].name, region.Target)
		showEach(r, "\taccess", region.Accesses)
	}
	showEach(r, "shape", u.Plan.Shapes)
	showEach(r, "bound", u.bounds.Exported)
}

func (r *report) tables(u *unit) {
	showEach(r, "table", u.Plan.Tables)
	r.code(u)
}

func (r *report) guards(u *unit) {
	showEach(r, "guard", u.Plan.Guards)
	r.code(u)
}

func (r *report) sites(u *unit) {
	showEach(r, "site", u.Plan.Sites)
	r.code(u)
}

func (r *report) streams(u *unit) {
	r.line("run: %d", u.run)
	showEach(r, "stream", u.streams)
	showEach(r, "guard", u.Plan.Guards)
	r.WriteString(u.fast.String())
}

func (r *report) firstKernel(u *unit) {
	r.line("%+v", *u.kernels[0].plan)
	r.WriteString(u.kernels[0].String())
}
