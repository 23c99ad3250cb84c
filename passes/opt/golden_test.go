package opt_test

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/opt"
)

var passes = map[string]func(*ir.Func) bool{
	"deadcode": opt.DeadCode, "flatten": opt.Flatten, "fold": opt.Fold, "fuse": opt.Fuse,
	"hoist": opt.Hoist, "ifconvert": opt.IfConvert, "inline": inlineOnce, "number": opt.Number,
	"positions": opt.NarrowPositions, "reducible": opt.MakeReducible, "simplify": opt.Simplify, "tidy": opt.Tidy, "unroll": opt.Unroll,
	"rejoin": rejoin,
}

// rejoin takes the returns of constants other than 0 for early ones.
func rejoin(f *ir.Func) bool {
	return opt.Rejoin(f, func(ret *ir.Value) bool { return ret.Args[0].Op == ir.Const && ret.Args[0].Int != 0 })
}

// Each pass turns testdata/NAME.ir into NAME.golden, from which DeadCode has swept
// its litter. It changes every function but those whose names start with "keeps".
func TestGolden(t *testing.T) {
	for name, pass := range passes {
		t.Run(name, func(t *testing.T) {
			golden.Pass(t, "testdata/"+name, func(f *ir.Func) {
				if changed := pass(f); changed == strings.HasPrefix(f.Name, "keeps") {
					t.Errorf("%s: changed = %v", f.Name, changed)
				}
				golden.Verify(t, f)
				opt.DeadCode(f)
			})
		})
	}
}
