package lower_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/gokernel/gokernel/ir"
)

// The test data imports much of the standard library, which uses all of the language.
func TestEveryFunctionLowersToValidIR(t *testing.T) {
	lowerer, pkg := open(t, "refused")
	pkg.Prog.Build()
	funcs := slices.SortedFunc(maps.Keys(ssautil.AllFunctions(pkg.Prog)), func(a, b *ssa.Function) int { return cmp.Compare(a.Pos(), b.Pos()) })
	funcs = slices.DeleteFunc(funcs, func(fn *ssa.Function) bool {
		// Generic functions and wrappers are lowered where they are called.
		return fn.TypeParams().Len() > 0 || fn.Synthetic != ""
	})
	if len(funcs) < 1000 {
		t.Fatalf("only %d functions", len(funcs))
	}
	for _, fn := range funcs {
		if err := ir.Verify(lowerer.Func(fn)); err != nil {
			t.Error(err)
		}
	}
}
