package lower_test

import (
	"errors"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/gokernel/gokernel/frontend/lower"
	"github.com/gokernel/gokernel/ir"
)

const module = "github.com/gokernel/gokernel/"

var loadProgram = sync.OnceValues(func() (*ssa.Program, error) {
	cfg := &packages.Config{Mode: packages.LoadAllSyntax, Env: append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0")}
	loaded, err := packages.Load(cfg, "./testdata/sample", "./testdata/refused", "./testdata/shapes", "./testdata/operands", module+"device/...")
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 {
		return nil, errors.New("the test data does not compile")
	}
	prog, _ := ssautil.AllPackages(loaded, lower.Mode)
	return prog, nil
})

// open returns a new Lowerer, and one of the packages in testdata.
func open(t *testing.T, name string) (*lower.Lowerer, *ssa.Package) {
	t.Helper()
	prog, err := loadProgram()
	if err != nil {
		t.Fatal(err)
	}
	library := map[string]*ssa.Package{}
	for _, pkg := range prog.AllPackages() {
		if dir, ok := strings.CutPrefix(pkg.Pkg.Path(), module+"device/"); ok {
			library[dir] = pkg
		}
	}
	own := prog.ImportedPackage(module + "frontend/lower/testdata/" + name)
	return lower.New(prog, lower.Config{
		Own:       own,
		Library:   library,
		HasBodies: func(*types.Package) bool { return true },
		Portable:  func(*types.Package) bool { return true },
		Standard:  func(path string) bool { return !strings.HasPrefix(path, module) },
		Source: func(path string) (string, []byte) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			return filepath.Base(path), text
		},
	}), own
}

// reached lists the values of f and of all that it calls, after verifying those functions.
func reached(t *testing.T, f *ir.Func) (values []*ir.Value) {
	t.Helper()
	funcs := []*ir.Func{f}
	add := func(f *ir.Func) {
		if !slices.Contains(funcs, f) {
			funcs = append(funcs, f)
		}
	}
	for i := 0; i < len(funcs); i++ {
		if err := ir.Verify(funcs[i]); err != nil {
			t.Fatal(err)
		}
		if d := funcs[i].Dispatch; d != nil {
			add(d.Default)
			for _, c := range d.Cases {
				add(c.Func)
			}
		}
		for v := range funcs[i].Values() {
			values = append(values, v)
			if v.Pos == nil || !v.Pos.IsValid() && !v.Pos.Hidden {
				t.Fatalf("%s: %s has no position", funcs[i].Name, v.Op)
			}
			if callee, ok := v.Aux.(*ir.Func); ok {
				add(callee)
			}
		}
	}
	return values
}

func withOp(op ir.Op, values []*ir.Value) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v *ir.Value) bool { return v.Op != op })
}
