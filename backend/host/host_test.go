package host

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/frontend/outline/outlinetest"
	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// generate writes the files for some source, as if the passes had made compiled(instance) of every loop.
func generate(t *testing.T, sources map[string]string, compiled func(instance int) Loop) map[string][]byte {
	t.Helper()
	pkg := outlinetest.Check(t, sources)
	outlines, err := outline.Analyze(pkg)
	if err != nil {
		t.Fatal(err)
	}
	var funcs []Func
	for _, o := range outlines {
		f := Func{Outline: o}
		for i, instance := range o.Instances {
			f.Loops = append(f.Loops, slices.Repeat([]Loop{compiled(i)}, len(instance.Loops)))
		}
		funcs = append(funcs, f)
	}
	files, err := Files(pkg, funcs, true)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func bare(int) Loop { return Loop{} }

func TestStubs(t *testing.T) {
	src, err := os.ReadFile("testdata/stubs.go")
	if err != nil {
		t.Fatal(err)
	}
	files := generate(t, map[string]string{"stubs.go": string(src)}, bare)
	golden.Compare(t, "testdata/stubs.golden", string(files["gokernel_gen.go"]))
}

func TestPlans(t *testing.T) {
	const src = "package p\nvar own int\n//gokernel:parallel types=int,uint\nfunc F[T any](x, y []T, s *string) { *s = \"\"; for i := range x { y[i] = x[i] } }"
	files := generate(t, map[string]string{"p.go": src}, func(instance int) Loop {
		x, y := &ir.Var{Name: "x"}, &ir.Var{Name: "y"}
		if instance == 1 {
			return Loop{Captured: []*ir.Var{y, x}, Plan: plan.Loop{Inputs: []plan.Input{{Kind: plan.CapturedAddr}}}}
		}
		return Loop{
			Captured: []*ir.Var{x},
			Globals: []*ir.Var{
				{Package: "example.com/p", Name: "own"}, {Package: "example.com/tables", Name: "Public"},
				{Package: "example.com/tables.v2", Name: "private"}, {Package: "example.com/other/internal/x", Name: "Public"},
			},
			Plan: plan.Loop{
				Constants: []string{"*/\n\xff`"},
				Inputs:    []plan.Input{{Kind: plan.CapturedAddr}, {Kind: plan.LoadPointer, Size: 8}},
				Bounds:    []plan.Bound{{Op: plan.Number, N: -1 << 63}},
				Regions:   []plan.Region{{Input: 1, Target: marshal.Slot{Kind: marshal.Slice, Use: marshal.Follow | marshal.Write}}},
				General:   plan.Kernel{Name: "F", Lanes: 256, Fails: true},
			},
		}
	})
	golden.Compare(t, "testdata/plans.golden", string(files["gokernel_gen.go"]))
}

func TestFilesOfTheirOwn(t *testing.T) {
	function := func(name string) string {
		return "\n//gokernel:parallel each\nfunc " + name + "(v float64) float64 { return v }\n"
	}
	user := func(name string) string {
		return "\n//gokernel:parallel\nfunc " + name + "(x []float64) { for i := range x { x[i] = math.Sqrt(2) } }\n"
	}
	files := generate(t, map[string]string{
		"a.go":       `package p; import "math"` + user("A"),
		"b.go":       `package p; import "example.com/m2"` + user("B"),
		"c_linux.go": "package p" + function("C"),
		"d_test.go":  "package p" + function("D"),
		"e.go":       "//go:build fast && !slow\n\npackage p" + function("E"),
		"linux.go":   "package p" + function("F"),
		"plain.go":   "//go:build plain\n\npackage p",
	}, bare)
	want := map[string][]string{
		"gokernel_gen.go":         {"func AKernel", "func FKernel"},
		"gokernel_gen-b.go":       {"func BKernel", `"example.com/m2"`},
		"gokernel_gen-c_linux.go": {"func CKernel"},
		"gokernel_gen-d_test.go":  {"func DKernel"},
		"gokernel_gen-e.go":       {"func EKernel", "\n//go:build fast && !slow\n\npackage p"},
	}
	if len(files) != len(want) {
		t.Errorf("got %v", slices.Sorted(maps.Keys(files)))
	}
	for name, parts := range want {
		for _, part := range parts {
			if !strings.Contains(string(files[name]), part) {
				t.Errorf("%s lacks %q", name, part)
			}
		}
	}
}

// TestLineDirectives checks where each identifier of a badly formatted function is said to be.
func TestLineDirectives(t *testing.T) {
	const src = "package p\n//gokernel:parallel\nfunc F(x []int) { at3 := 0; _ = at3\n\n\n\n" +
		"at7 := `\n//line x.go:1\n` + `\n`; at10 := at7[0:]; _ = at10\n" +
		"for i := range x { at11 := i; /*\n*/ at12 := 1\nx[at11*0+at12*0] = 0 } }"
	text := generate(t, map[string]string{"p.go": src}, bare)["gokernel_gen.go"]
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "gokernel_gen.go", text, 0)
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for n := range ast.Preorder(file) {
		assign, ok := n.(*ast.AssignStmt)
		if !ok || assign.Tok != token.DEFINE {
			continue
		}
		name, p := assign.Lhs[0].(*ast.Ident).Name, fset.Position(assign.Pos())
		if line, ok := strings.CutPrefix(name, "at"); ok {
			if checked++; p.String() != "p.go:"+line {
				t.Errorf("%s is at %s", name, p)
			}
		} else if actual := fset.PositionFor(assign.Pos(), false); name == "lo" && (p.Filename != actual.Filename || p.Line != actual.Line) {
			t.Errorf("generated text at %s is said to be at %s", actual, p)
		}
	}
	if checked != 7 {
		t.Errorf("checked %d declarations in\n%s", checked, text)
	}
}

// TestEveryConstantHasItsName reads the packages whose constants a plan may hold.
func TestEveryConstantHasItsName(t *testing.T) {
	names := slices.Collect(maps.Values(constantNames))
	paths, _ := filepath.Glob("../../runtime/plan/*.go")
	for _, path := range append(paths, "../../marshal/shape.go") {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok || group.Tok != token.CONST || group.Specs[0].(*ast.ValueSpec).Type == nil {
				continue
			}
			for _, spec := range group.Specs {
				if name := spec.(*ast.ValueSpec).Names[0]; name.IsExported() && !slices.Contains(names, name.Name) {
					t.Errorf("constantNames lacks %s", name)
				}
			}
		}
	}
}

// TestNamesThatCouldMakeACycle has a kernel that reaches, through a func value, code that calls its stub.
func TestNamesThatCouldMakeACycle(t *testing.T) {
	files := generate(t, map[string]string{
		"p.go": `package p
import "math"
var table = []func(){again}
func again() { _ = FKernel(nil, nil) }
//gokernel:parallel
func F(x []float64) { for i := range x { x[i] = math.Pi } }`,
		"q_linux.go": "package p\nfunc native() {}",
	}, func(int) Loop {
		return Loop{
			Globals: []*ir.Var{
				{Kind: ir.PackageVar, Package: "example.com/p", Name: "table"},
				{Kind: ir.Copied, Package: "strconv", Name: "errBad", Data: `errors.New("errors.New")`},
			},
			Funcs: []ir.FuncInfo{{Package: "example.com/p", Name: "again"}, {Package: "example.com/p", Name: "native"}, {}},
			Plan:  plan.Loop{Funcs: []marshal.Func{{Symbol: "example.com/p.again"}, {Symbol: "example.com/p.native"}, {}}},
		}
	})
	golden.Compare(t, "testdata/linker.golden", string(files["gokernel_gen.go"]))
}
