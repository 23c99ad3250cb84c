package passes

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
	"github.com/gokernel/gokernel/runtime/placement"
	"github.com/gokernel/gokernel/runtime/plan"
)

// estimateCost counts the work of an iteration, from which the runtime predicts its time on each device.
func estimateCost(u *unit) {
	callees := map[*ir.Func]*census{}
	for _, component := range calls.Graph(u.iterate) { // callees come first
		all := new(census)
		for _, f := range component {
			if len(f.Blocks) > 0 {
				all.count(u, f, callees)
			}
		}
		if calls.Recursive(component) {
			once := all.work
			all.work, all.guessed = placement.Work{}, true
			all.work.Add(once, placement.GuessedTrips)
		}
		for _, f := range component {
			callees[f] = all
		}
	}
	whole := callees[u.iterate]
	whole.work.Simple++ // the kernel loop's own test
	u.Plan.Cost = plan.Cost{Mix: rounded(whole.work), Guessed: whole.guessed || whole.unseen || u.loop.Exit != nil}
	u.needsUnseen = whole.unseen
	for _, inner := range whole.inner {
		inner.Mix = rounded(inner.work)
		u.Plan.Cost.Inner = append(u.Plan.Cost.Inner, inner.Inner)
	}
}

// A census is a plan.Cost before it is rounded.
type census struct {
	work    placement.Work
	inner   []innerCensus
	guessed bool
	unseen  bool // there is no way round code whose work is unknown
}

type innerCensus struct {
	plan.Inner
	work placement.Work
}

// count adds a call of f. Calls within its own recursion are not among the callees yet, and count for nothing.
func (c *census) count(u *unit, f *ir.Func, callees map[*ir.Func]*census) {
	visits := u.estimateVisits(f, c)
	for _, b := range u.analyses[f].Dom.Order {
		into, times := &c.work, visits[b].times
		if within := visits[b].within; within > 0 {
			into = &c.inner[within-1].work
		}
		for _, v := range b.Values {
			into.Add(u.workOfValue(v), times)
			c.unseen = c.unseen || v.Op == ir.Unseen && times > 0
			if (v.Op == ir.Call || v.Op == ir.Try) && callees[v.Callee()] != nil && times > 0 {
				callee := callees[v.Callee()]
				into.Add(callee.work, times)
				c.guessed, c.unseen = c.guessed || callee.guessed, c.unseen || callee.unseen
			}
		}
	}
}

// costless are the operations that leave no instruction, or share one with an operand or a user.
var costless = []ir.Op{
	ir.Phi, ir.Extract, ir.Input, ir.Addr, ir.Local, ir.Offset, ir.Trunc, ir.SExt, ir.ZExt, ir.Bitcast,
	ir.Check, ir.Observe, ir.Unseen, ir.Together, ir.Turn, ir.Jump, ir.Branch, ir.Return,
}

var slow = []ir.Op{ir.DivS, ir.DivU, ir.RemS, ir.RemU, ir.FDiv, ir.FSqrt, ir.Alloc}

func (u *unit) workOfValue(v *ir.Value) (w placement.Work) {
	byConstant := v.Type.IsInt() && len(v.Args) == 2 && v.Args[1].Op == ir.Const // which compilers multiply by
	switch {
	case slices.Contains(costless, v.Op):
	case v.Op.Is(ir.Atomic), slices.Contains(slow, v.Op) && !byConstant:
		w.Slow = 1
	case v.Op == ir.Accumulate:
		w.Simple = 3 // on the CPU, a load, the operator and a store
	case v.Type == ir.F32 && v.Op.Is(ir.Pure):
		w.Float32 = 1
	case v.Type == ir.F64 && v.Op.Is(ir.Pure):
		w.Float64 = 1
	default:
		w.Simple = 1
	}
	if isAccess(v) && u.flow.shared(v.Args[0]) {
		if size := float64(v.Moved().Size()); writesMemory(v) {
			w.Written = size
		} else {
			w.Read = size
		}
	}
	return w
}

func rounded(w placement.Work) plan.Mix {
	const most = 1 << 50
	round := func(x float64) int64 { return int64(math.Round(min(x, most))) }
	return plan.Mix{
		Simple: round(w.Simple), Float32: round(w.Float32), Float64: round(w.Float64), Slow: round(w.Slow),
		Read: round(w.Read), Written: round(w.Written),
	}
}
