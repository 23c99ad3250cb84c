package calls

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// resolve is the function that a call runs: the very case, if it dispatches on a constant.
func resolve(call *ir.Value) *ir.Func {
	callee := call.Callee()
	if callee.Dispatch == nil || call.Args[0].Op != ir.Const {
		return callee
	}
	for _, c := range callee.Dispatch.Cases {
		if c.Number == call.Args[0].Int {
			return c.Func
		}
	}
	return callee.Dispatch.Default
}

// BuildSwitches gives blocks to the dispatchers that the roots, which are copies, still reach.
// It leaves out a case that only the host can ask for if that reaches a value which is unfit.
func (in *Inliner) BuildSwitches(unfit func(*ir.Value) bool, roots ...*ir.Func) {
	dispatchers := in.copyCases(roots)
	bad := certainlyUnfit(roots, unfit)
	for _, d := range dispatchers {
		d.Dispatch.Cases = slices.DeleteFunc(d.Dispatch.Cases, func(c ir.Case) bool { return c.FromHost && bad[c.Func] })
		slices.SortFunc(d.Dispatch.Cases, func(x, y ir.Case) int { return cmp.Compare(x.Number, y.Number) })
		choose(ir.NewBuilder(d), d.Dispatch)
		d.Dispatch = nil
	}
}

func (in *Inliner) copyCases(roots []*ir.Func) (dispatchers []*ir.Func) {
	seen := map[*ir.Func]bool{}
	for work := slices.Clone(roots); len(work) > 0; work = work[1:] {
		f := work[0]
		if seen[f] {
			continue
		}
		seen[f] = true
		if f.Dispatch != nil {
			own := &ir.Dispatch{Cases: slices.Clone(f.Dispatch.Cases), Default: in.Copy(f.Dispatch.Default)}
			for i, c := range own.Cases {
				own.Cases[i].Func = in.Copy(c.Func)
			}
			f.Dispatch, dispatchers = own, append(dispatchers, f)
		}
		work = append(work, callees(f)...)
	}
	return dispatchers
}

// certainlyUnfit is the set of functions that reach an unfit value without passing a case that may be dropped.
func certainlyUnfit(roots []*ir.Func, unfit func(*ir.Value) bool) map[*ir.Func]bool {
	reached, bad := Reached(roots...), map[*ir.Func]bool{}
	for _, f := range reached {
		bad[f] = holds(f, unfit)
	}
	for grew := true; grew; {
		grew = false
		for _, f := range reached {
			reaches := slices.ContainsFunc(callees(f), func(g *ir.Func) bool { return bad[g] })
			if f.Dispatch != nil {
				reaches = slices.ContainsFunc(f.Dispatch.Cases, func(c ir.Case) bool { return !c.FromHost && bad[c.Func] })
			}
			if reaches && !bad[f] {
				bad[f], grew = true, true
			}
		}
	}
	return bad
}

// choose emits a binary search among the sorted cases.
func choose(b *ir.Builder, d *ir.Dispatch) {
	const linear = 4
	f, number := b.Func, b.Func.Params[0]
	passOn := func(to *ir.Func) *ir.Block {
		arm := &ir.Builder{Func: f, Block: f.NewBlock()}
		arm.Return(arm.Call(to, slices.Clone(f.Params)...)...)
		return arm.Block
	}
	otherwise := passOn(d.Default)
	var search func(cases []ir.Case)
	search = func(cases []ir.Case) {
		if half := len(cases) / 2; len(cases) > linear {
			lower, upper := f.NewBlock(), f.NewBlock()
			b.Branch(b.Op(ir.LtS, number, b.Long(cases[half].Number)), lower, upper)
			b.Block = lower
			search(cases[:half])
			b.Block = upper
			search(cases[half:])
			return
		}
		for _, c := range cases {
			next := f.NewBlock()
			b.Branch(b.Op(ir.Eq, number, b.Long(c.Number)), passOn(c.Func), next)
			b.Block = next
		}
		b.Jump(otherwise)
	}
	search(d.Cases)
}
