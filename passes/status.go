package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
	"github.com/gokernel/gokernel/runtime/plan"
)

// failures says in what way a function may fail.
type failures struct {
	any        bool
	panics     bool // and not only by running out of room, or of code
	speculated bool // in code that the plain loop may not reach
	unplaced   bool // with a status whose site is left to the caller
}

// statusResults are what a function that may fail returns after its own results: a plan.Status or 0, x and y.
var statusResults = []ir.Type{ir.I64, ir.I64, ir.I64}

// lowerPanics turns failures into results. The host makes the panic's value from them.
func lowerPanics(u *unit) {
	funcs := u.funcs()
	mayFail, mayPanic := calls.Having(funcs, failsItself), calls.Having(funcs, panicsItself)
	fails := func(v *ir.Value) bool {
		return failsItself(v) || (v.Op == ir.Call || v.Op == ir.Try) && mayFail[v.Callee()]
	}
	speculates := calls.Having(funcs, func(v *ir.Value) bool { return fails(v) && u.speculated(v) })
	u.fails = map[*ir.Func]failures{}
	for _, f := range funcs {
		how := failures{panics: mayPanic[f], speculated: speculates[f]}
		for v := range f.Values() {
			if fails(v) {
				how.any = true
				how.unplaced = how.unplaced || u.visible(v) == nil
			}
		}
		if u.fails[f] = how; how.any || u.isRoot(f) {
			f.Results = slices.Concat(f.Results, statusResults)
		}
	}
	for _, f := range funcs {
		s := &statusLowering{unit: u, f: f, returnsStatus: u.fails[f].any || u.isRoot(f)}
		for _, v := range slices.Backward(slices.Collect(f.Values())) {
			s.lower(v)
		}
		f.Sweep()
	}
}

func failsItself(v *ir.Value) bool { return v.Op == ir.Check || v.Op == ir.Panic || v.Op == ir.Raise }

func panicsItself(v *ir.Value) bool {
	return failsItself(v) && (v.Op == ir.Raise || v.Aux.(*ir.Failure).Kind < plan.OutOfHeap)
}

type statusLowering struct {
	*unit
	f             *ir.Func
	returnsStatus bool
	exit          *ir.Block // returns the failure that its phis hold
}

func (s *statusLowering) lower(v *ir.Value) {
	zero := s.f.Const(ir.I64, 0)
	switch v.Op {
	case ir.Return:
		if s.returnsStatus {
			v.Args = slices.Concat(v.Args, values{zero, zero, zero})
		}
	case ir.Panic:
		s.failAt(v.Block, s.status(v), v.Args[0], v.Args[1])
		v.Become(ir.Jump)
	case ir.Raise:
		ir.Before(v, func(b *ir.Builder) { s.failAt(v.Block, s.placed(b, v, v.Args[0]), v.Args[1], v.Args[2]) })
		v.Become(ir.Jump)
	case ir.Check:
		status, operands := s.status(v), v.Args[1:]
		v.Become(ir.Branch, v.Args[0])
		v.Block.Link(v.Block.Split(slices.Index(v.Block.Values, v) + 1))
		s.failAt(v.Block, status, operands[0], operands[1])
	case ir.Call, ir.Try:
		s.afterCall(v)
	}
}

// afterCall passes on a callee's failure. A Try does so only for those that are not panics.
func (s *statusLowering) afterCall(call *ir.Value) {
	callee, tries := call.Callee(), call.Op == ir.Try
	call.Op = ir.Call
	outcome := slices.Repeat(values{s.f.Const(ir.I64, 0)}, len(statusResults))
	var caught []*ir.Value
	if tries {
		caught = slices.DeleteFunc(slices.Collect(s.f.Values()), func(v *ir.Value) bool { return v.Op != ir.Extract || v.Args[0] != call })
	}
	if s.fails[callee].any {
		b := &ir.Builder{Func: s.f, Block: call.Block, Pos: call.Pos}
		rest := b.Block.Split(slices.Index(b.Block.Values, call) + 1)
		for i := range outcome {
			outcome[i] = b.Extract(call, ir.I64, len(callee.Results)-len(outcome)+i)
		}
		goesOn := b.Op(ir.Eq, outcome[0], b.Long(0))
		if tries {
			goesOn = b.Op(ir.LtU, b.Op(ir.And, outcome[0], b.Long(plan.KindMask)), b.Long(int64(plan.OutOfHeap)))
		}
		if s.fails[callee].unplaced {
			outcome[0] = s.placed(b, call, outcome[0])
		}
		b.Emit(ir.Branch, ir.Void, goesOn)
		b.Block.Link(rest)
		s.failAt(b.Block, outcome...)
	}
	for _, v := range caught {
		v.Replace(outcome[v.Int])
	}
}

// failAt adds an edge from a block to the function's exit.
func (s *statusLowering) failAt(from *ir.Block, failure ...*ir.Value) {
	if s.exit == nil {
		b := &ir.Builder{Func: s.f, Block: s.f.NewBlock()}
		var results values
		for _, t := range s.f.Results[:len(s.f.Results)-len(statusResults)] {
			results = append(results, s.f.Const(t, 0))
		}
		for _, name := range []string{"failure", "x", "y"} {
			phi := b.Emit(ir.Phi, ir.I64)
			phi.Name, results = name, append(results, phi)
		}
		b.Return(results...)
		s.exit = b.Block
	}
	from.Link(s.exit)
	for i, phi := range s.exit.Phis() {
		phi.Args = append(phi.Args, failure[i])
	}
}

// status is that of a Check or Panic.
func (s *statusLowering) status(v *ir.Value) *ir.Value {
	failure := v.Aux.(*ir.Failure)
	s.Plan.Unfit = s.Plan.Unfit || failure.Kind == plan.Unfit
	return s.f.Const(ir.I64, int64(plan.NewStatus(s.site(v, failure.Message), failure.Kind, failure.Signed)))
}

// placed gives the site of v to a failure that has none.
func (s *statusLowering) placed(b *ir.Builder, v, status *ir.Value) *ir.Value {
	site := s.site(v, "")
	if site == 0 {
		return status
	}
	const least = 1 << plan.SiteShift
	lacks := b.Op(ir.LtU, b.Op(ir.Sub, status, b.Long(1)), b.Long(least-1))
	return b.Op(ir.Select, lacks, b.Op(ir.Or, status, b.Long(int64(site)*least)), status)
}

// site enters the place of v in the plan and returns its number, or 0 if the place is the caller's.
func (u *unit) site(v *ir.Value, message string) int {
	pos := u.visible(v)
	if pos == nil && message == "" {
		return 0
	}
	if pos == nil {
		pos = u.loop.Pos
	}
	return 1 + intern(&u.Plan.Sites, plan.Site{File: pos.File, Line: pos.Line, Message: message})
}

// visible is where a traceback would put v, or nil if it would leave out the function of v.
func (u *unit) visible(v *ir.Value) *ir.Pos {
	if v.Pos != nil && !v.Pos.Visible().Hidden && v.Pos.Visible().IsValid() {
		return v.Pos.Visible()
	}
	if u.isRoot(v.Block.Func) {
		return u.loop.Pos
	}
	return nil
}
