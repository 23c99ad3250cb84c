package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/runtime/plan"
)

// An address is a pointer taken apart: a root, and a sum of bytes from there.
type address struct {
	root    *ir.Value
	offsets []*ir.Value
	bounds.Pattern
}

// An access is a load, a store, an atomic operation or an update of a histogram that may touch the caller's memory.
type access struct {
	*ir.Value
	address
	size   int64
	always bool // every iteration that ends normally makes it, at an address that follows from the counters
	update bool // a Store that would be an accumulation, if iterations met in it
	header bool // a load for a bound or a step
}

func listAccesses(u *unit) {
	u.bounds, u.analyses = bounds.NewTable(u.knownInputs(), u.knownCounters()), map[*ir.Func]*bounds.Analysis{}
	for _, f := range u.funcs() {
		var axes []ir.Axis
		if f == u.iterate {
			axes = u.loop.Axes
		}
		u.analyses[f] = u.bounds.Analyze(f, axes)
	}
	u.flow = newFlow(u.funcs(), func(offset *ir.Value) bool {
		a := u.analyses[offset.Block.Func]
		unwound, _ := a.Unwind(a.Pattern(offset.Args[1:]), offset)
		return counterTerms(a, unwound) > 0
	})
	header := u.runBy(u.loop.Header, func(v *ir.Value) bool { return v.Op == ir.Load || v.Op == ir.AtomicLoad })
	for _, f := range u.funcs() {
		a := u.analyses[f]
		for _, b := range a.Dom.Order {
			always := f == u.iterate && dominatesReturns(a.Dom, b)
			for _, v := range b.Values {
				if isAccess(v) && u.flow.shared(v.Args[0]) {
					at := addressOf(a, v.Args[0])
					u.accesses = append(u.accesses, &access{
						Value: v, address: at, size: v.Moved().Size(), always: always && v.IsPlainAccess() && onlyCounters(a, at.Pattern),
						header: slices.Contains(header, v),
					})
				}
			}
		}
	}
}

func addressOf(a *bounds.Analysis, p *ir.Value) address {
	root, offsets := split(p)
	return address{root, offsets, a.Pattern(offsets)}
}

func dominatesReturns(dom *ir.DomTree, b *ir.Block) bool {
	return !slices.ContainsFunc(dom.Order, func(exit *ir.Block) bool {
		return exit.End().Op == ir.Return && !dom.Dominates(b, exit)
	})
}

func onlyCounters(a *bounds.Analysis, p bounds.Pattern) bool {
	return counterTerms(a, p) == len(p.Terms)
}

func counterTerms(a *bounds.Analysis, p bounds.Pattern) (n int) {
	for _, t := range p.Terms {
		if _, ok := a.Axis(t); ok {
			n++
		}
	}
	return n
}

func (u *unit) knownInputs() []plan.Interval {
	known := make([]plan.Interval, len(u.inputs))
	for i, in := range u.inputs {
		known[i] = bounds.Length(in.ref)
	}
	return known
}

func (u *unit) knownCounters() []plan.Interval {
	known := make([]plan.Interval, len(u.loop.Axes))
	for i, axis := range u.loop.Axes {
		known[i] = plan.Everything
		switch {
		case axis.Start == nil || axis.Step == nil:
		case axis.Count != nil && *axis.Count > 0:
			known[i] = plan.Progression(*axis.Start, *axis.Step, *axis.Count)
		case !axis.Signed && u.iterate.Params[i].Type == ir.I64: // it may pass 2^63
		case *axis.Step > 0:
			known[i].Lo = *axis.Start
		default:
			known[i].Hi = *axis.Start
		}
	}
	return known
}
