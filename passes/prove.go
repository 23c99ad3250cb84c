package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/passes/opt"
	"github.com/gokernel/gokernel/runtime/plan"
)

// maxGuards limits what the host evaluates before each launch.
const maxGuards = 256

// proveChecks drops the checks that cannot fail, and makes a fast variant of
// the iteration without those that the host can do once for all iterations.
func proveChecks(u *unit) {
	var guards []bounds.Guard
	var proved, hoisted []*ir.Value
	for check := range u.values(ir.Check) {
		f := check.Block.Func
		switch needed, ok := u.analyses[f].Guards(check); {
		case !ok:
		case len(needed) == 0:
			proved = append(proved, check)
		case f == u.iterate && len(guards) < maxGuards:
			hoisted = append(hoisted, check)
			for _, g := range needed {
				intern(&guards, g)
			}
		}
	}
	// Beside calls, checks that are made once cost too little to be worth compiling everything twice.
	inLoop := func(check *ir.Value) bool { return u.analyses[u.iterate].Loops.Innermost(check.Block) != nil }
	if len(u.callees()) > 0 && !slices.ContainsFunc(hoisted, inLoop) {
		guards, hoisted = nil, nil
	}
	for _, g := range guards {
		u.Plan.Guards = append(u.Plan.Guards, plan.Guard{Kind: g.Kind, Bound: u.bounds.Export(g.Bound)})
	}

	// Observe has done its job: the regions are described.
	for _, v := range slices.AppendSeq(proved, u.values(ir.Observe)) {
		v.Remove()
	}
	if len(hoisted) > 0 {
		u.fast = u.iterate.Clone("fast")
		for _, check := range hoisted {
			twin := u.fast.Blocks[slices.Index(u.iterate.Blocks, check.Block)]
			twin.Values[slices.Index(check.Block.Values, check)].Remove()
		}
	}
	for _, f := range u.funcs() {
		f.Sweep()
		opt.Simplify(f)
	}
}
