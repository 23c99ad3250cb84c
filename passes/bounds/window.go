package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Window is an inner loop's counter, as the distance from its first value, times a Scale.
// That distance has one Bound in all iterations, as in for j := b; j < min(b+64, n); j++.
type Window struct {
	Term
	Distance ID
}

// Unwind takes the Windows out of p, as it is when user runs, and leaves their first values in their place.
// One stays if p has the terms of its first value anyway, as in a[i*n+j] with j from i, since its own Bound may then say more.
func (a *Analysis) Unwind(p Pattern, user *ir.Value) (rest Pattern, windows []Window) {
	sum := p.Base
	for _, t := range p.Terms {
		factor := t.Factor()
		if first, distance, ok := a.window(t.Atoms[0], user); ok && len(t.Atoms) == 1 && !p.hasFactorsOf(a.sorted(first)) {
			factor, windows = first, append(windows, Window{t, distance})
		}
		sum = sum.Plus(t.Scale.Times(factor))
	}
	return a.sorted(sum), windows
}

func (p Pattern) hasFactorsOf(q Pattern) bool {
	return !slices.ContainsFunc(q.Terms, func(t Term) bool { return !slices.ContainsFunc(p.Terms, t.HasFactorOf) })
}

// window succeeds if j counts up by one, from a first value that varies, and each trip tests it against a limit that keeps pace with that.
func (a *Analysis) window(j, user *ir.Value) (first Poly, distance ID, ok bool) {
	if j.Op != ir.Phi || len(j.Args) != 2 || !a.headsLoop(j.Block) {
		return nil, 0, false
	}
	back := slices.IndexFunc(j.Block.Preds, a.Loops.Innermost(j.Block).Contains)
	if start := j.Args[1-back]; a.Uniform(start) || !a.Poly(j.Args[back]).Equal(a.Poly(j).Plus(Constant(1))) {
		return nil, 0, false
	}
	first, distance = a.Poly(j.Args[1-back]), a.t.Anything()
	for _, f := range a.facts[j] {
		if f.x != j || f.op != ir.LtS || !a.passed(f.from, place{before: user}) || !a.passed(f.from, edge(j.Block.Preds[back], j.Block)) {
			continue
		}
		for _, limit := range a.ceilings(f.y) {
			if width := a.sorted(a.Poly(limit).Minus(first)); len(width.Terms) == 0 {
				distance, ok = a.t.narrow(plan.Below, distance, a.Of(width.Base, nil), 1), true
			}
		}
	}
	return first, distance, ok
}

func (a *Analysis) headsLoop(b *ir.Block) bool {
	loop := a.Loops.Innermost(b)
	return loop != nil && loop.Header == b
}

// ceilings lists values that v cannot exceed: itself, and those that it is the least of.
func (a *Analysis) ceilings(v *ir.Value) []*ir.Value {
	all := []*ir.Value{v}
	for _, arg := range v.Args {
		if v.Op == ir.MinS || v.Op == ir.Phi && !a.headsLoop(v.Block) && a.isAtMost(v, arg) {
			all = append(all, arg)
		}
	}
	return all
}

// isAtMost reports whether no edge gives phi more than the limit, as after if hi > n { hi = n }.
func (a *Analysis) isAtMost(phi, limit *ir.Value) bool {
	for k, arg := range phi.Args {
		isBelow := func(f fact) bool { return f.signed() && f.x == arg && f.y == limit }
		if arg != limit && !slices.ContainsFunc(a.factsAbout(arg, edge(phi.Block.Preds[k], phi.Block)), isBelow) {
			return false
		}
	}
	return true
}
