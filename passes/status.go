package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// failures says in what way a function may fail.
type failures struct {
	any        bool
	speculated bool // in code that the plain loop may not reach
}

// lowerPanics turns panics into results: the number of the site, counting from
// 1, and its two operands; or zeros. The host makes the panic's value from them.
func lowerPanics(u *unit) {
	u.fails = map[*ir.Func]failures{}
	for _, f := range u.funcs() {
		zero := f.Const(ir.I64, 0)
		f.Results = []ir.Type{ir.I64, ir.I64, ir.I64}
		for _, v := range slices.Collect(f.Values()) {
			switch v.Op {
			case ir.Return:
				v.Args = []*ir.Value{zero, zero, zero}
			case ir.Panic:
				v.Become(ir.Return, u.site(v), v.Args[0], v.Args[1])
			case ir.Check:
				u.branchOnCheck(v)
			}
		}
	}
}

func (u *unit) branchOnCheck(check *ir.Value) {
	f, before := check.Block.Func, check.Block
	failed := &ir.Builder{Func: f, Block: f.NewBlock(), Pos: check.Pos}
	failed.Return(u.site(check), check.Args[1], check.Args[2])
	rest := before.Split(slices.Index(before.Values, check) + 1)
	check.Become(ir.Branch, check.Args[0])
	before.Link(rest)
	before.Link(failed.Block)
}

// site enters a Check or Panic in the plan, and returns its number.
func (u *unit) site(v *ir.Value) *ir.Value {
	f, failure, pos := v.Block.Func, v.Aux.(*ir.Failure), u.position(v)
	inSpan := slices.ContainsFunc(u.loop.Speculated, func(s ir.Span) bool { return s.Contains(pos.Outermost().Position) })
	u.fails[f] = failures{any: true, speculated: u.fails[f].speculated || inSpan}
	pos = pos.Visible()
	index := intern(&u.Plan.Sites, plan.Site{Message: failure.Message, File: pos.File, Line: pos.Line})
	return f.Const(ir.I64, int64(plan.NewStatus(index+1, failure.Kind, failure.Signed)))
}
