package passes

import (
	"iter"
	"slices"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/passes/calls"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A unit is a loop on its way through the pipeline.
type unit struct {
	Result
	loop     *ir.Loop
	problems diag.List

	iterate       *ir.Func
	fast          *ir.Func // iterate without the checks that Plan.Guards stand for; nil if it would be the same
	seed, combine *ir.Func // nil without accumulations
	kernels       []kernel // take the place of the functions above

	shares bool                 // threads may share the inner loops
	teams  map[*ir.Func]*phases // for iterate and fast, if they do

	ordering
	streaming

	inliner *calls.Inliner
	library map[string]*ir.Func // see runtime
	updates map[boundUpdate]*ir.Func

	inputs   []input // parallel to Plan.Inputs
	sources  map[plan.Param]*ir.Source
	regionOf map[int]int // by input
	bounds   *bounds.Table
	analyses map[*ir.Func]*bounds.Analysis
	flow     *flow
	accesses []*access
	fails    map[*ir.Func]failures
	tables   []table      // parallel to Plan.Tables
	spilled  []plan.Param // the inputs that callees read
	threaded bool         // the kernels need a thread of package device/runtime

	needsUnseen bool // an iteration calls code that only the CPU has, which may take any time
}

// A kernel is an entry point, and its part of the plan.
type kernel struct {
	*ir.Func
	plan *plan.Kernel
}

func newUnit(loop *ir.Loop) *unit {
	u := &unit{loop: loop, inliner: calls.NewInliner(), library: map[string]*ir.Func{}, sources: map[plan.Param]*ir.Source{}}
	u.Plan.Exact, u.Plan.Unchecked, u.Plan.Prints = loop.Exact, loop.Unchecked, loop.Prints
	u.Plan.InOrder = loop.InOrder
	return u
}

func (u *unit) accumulates() bool { return u.loop.Partial != nil }

// roots lists the functions that nothing calls.
func (u *unit) roots() []*ir.Func {
	var roots []*ir.Func
	for _, k := range u.kernels {
		roots = append(roots, k.Func)
	}
	if roots != nil {
		return roots
	}
	roots = append([]*ir.Func{u.iterate, u.fast, u.seed, u.combine}, u.scan.roots()...)
	return slices.DeleteFunc(roots, func(f *ir.Func) bool { return f == nil })
}

func (u *unit) isRoot(f *ir.Func) bool { return slices.Contains(u.roots(), f) }

// funcs lists the functions that passes work on: the roots, and then what they call.
func (u *unit) funcs() []*ir.Func { return append(u.roots(), u.callees()...) }

func (u *unit) callees() []*ir.Func {
	roots := u.roots()
	callees := slices.DeleteFunc(calls.Reached(roots...), func(f *ir.Func) bool { return len(f.Blocks) == 0 || slices.Contains(roots, f) })
	slices.Reverse(callees)
	return callees
}

// values yields those values of all funcs whose operation is one of ops.
func (u *unit) values(ops ...ir.Op) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for _, f := range u.funcs() {
			for v := range f.Values() {
				if slices.Contains(ops, v.Op) && !yield(v) {
					return
				}
			}
		}
	}
}

// source is the one description of a launch parameter, so that value numbering sees equal ones as equal.
func (u *unit) source(kind plan.ParamKind, index int) *ir.Source {
	param := plan.Param{Kind: kind, Index: index}
	if u.sources[param] == nil {
		u.sources[param] = &ir.Source{Param: param}
	}
	return u.sources[param]
}

// intern returns the index of x in list, adding it if it is new.
func intern[T comparable](list *[]T, x T) int {
	i := slices.Index(*list, x)
	if i < 0 {
		i, *list = len(*list), append(*list, x)
	}
	return i
}
