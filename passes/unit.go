package passes

import (
	"iter"
	"slices"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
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

	inputs   []input // parallel to Plan.Inputs
	sources  map[plan.Param]*ir.Source
	regionOf map[int]int // by input
	bounds   *bounds.Table
	analyses map[*ir.Func]*bounds.Analysis
	accesses []*access
	fails    map[*ir.Func]failures
	run      int // the iterations that a thread takes at once, where it takes more than one
	streams  []stream
}

// A kernel is an entry point, and its part of the plan.
type kernel struct {
	*ir.Func
	plan *plan.Kernel
}

func newUnit(loop *ir.Loop) *unit {
	u := &unit{loop: loop, iterate: loop.Iterate.Clone("iterate"), sources: map[plan.Param]*ir.Source{}}
	u.Plan.Exact, u.Plan.Unchecked = loop.Exact, loop.Unchecked
	if u.accumulates() {
		u.seed, u.combine = loop.Seed.Clone("seed"), loop.Combine.Clone("combine")
	}
	return u
}

func (u *unit) accumulates() bool { return u.loop.Partial != nil }

// funcs lists the functions that passes work on.
func (u *unit) funcs() []*ir.Func {
	var funcs []*ir.Func
	for _, k := range u.kernels {
		funcs = append(funcs, k.Func)
	}
	if funcs != nil {
		return funcs
	}
	return slices.DeleteFunc([]*ir.Func{u.iterate, u.fast, u.seed, u.combine}, func(f *ir.Func) bool { return f == nil })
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

// atEntry has emit append values to the start of f.
func atEntry(f *ir.Func, emit func(*ir.Builder)) {
	entry := f.Entry()
	rest := entry.Values
	entry.Values = nil
	emit(&ir.Builder{Func: f, Block: entry})
	entry.Values = append(entry.Values, rest...)
}
