package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/runtime/plan"
)

// refuseDependences refuses the writes that are certain to meet another
// iteration, and accumulations that the front end did not take for such.
// What is merely possible is the author's promise.
func refuseDependences(u *unit) {
	refuseSpeculatedAssignments(u)
	// An Analysis remembers its answers, so this one is apart from that which shapes the kernels.
	d := dependences{unit: u, a: u.bounds.Analyze(u.iterate, u.loop.Axes)}
	d.influence = influences(u.iterate, d.a, len(u.loop.Axes))
	for _, w := range u.accesses {
		if !writesMemory(w.Value) || !u.isRoot(w.Block.Func) {
			continue
		}
		if w.Block.Func != u.iterate {
			u.refuse(w.Value, combinerWrite)
			continue
		}
		updates := slices.ContainsFunc(u.accesses, func(r *access) bool {
			return r.Op == ir.Load && r.Block.Func == u.iterate && (d.same(r.address, w.address) || d.copiesBack(w, r))
		})
		w.update = updates && u.loop.Reduce && w.Op == ir.Store
		switch {
		case u.speculated(w.Value):
			u.refuse(w.Value, speculatedWrite)
		case !w.IsPlainAccess():
		case w.update && !d.own(w.address, w.Value):
			u.refuse(w.Value, hiddenUpdate)
		case u.loop.Unchecked:
		case updates && d.shared(w, updates):
			u.refuse(w.Value, "all iterations update the same memory; if this is an accumulation, use //gokernel:reduce")
		case d.shared(w, updates):
			u.refuse(w.Value, sharedWrite)
		case slices.ContainsFunc(u.accesses, func(other *access) bool { return d.recurs(w, other) }):
			u.refuse(w.Value, "an iteration writes what a neighbouring one reads or writes; write to a second slice")
		}
	}
	d.refuseInCallees()
}

const (
	combinerWrite = "the function that combines two values writes shared memory, and so cannot be regrouped; have it return a new value"
	sharedWrite   = "several iterations write the same memory; declare it inside the loop, or index it by the loop's counter"
	hiddenUpdate  = "this updates memory that other iterations may update too, and is not an accumulation that gokernel can regroup; " +
		"accumulate into a variable in the loop's own text, or move the update to a parallel loop if no two iterations meet in it"
)

type dependences struct {
	*unit
	a         *bounds.Analysis
	influence []axisSet
}

func (d dependences) termInfluence(t bounds.Term) (set axisSet) {
	for _, atom := range t.Atoms {
		set |= d.influence[atom.ID]
	}
	return set
}

// counter holds the values that the counter of axis k can have when user runs.
func (d dependences) counter(k int, user *ir.Value) plan.Interval {
	all := d.knownCounters()[k]
	here := d.bounds.Known(d.a.Sum(d.iterate.Params[k:k+1], user))
	return plan.Interval{Lo: max(all.Lo, here.Lo), Hi: min(all.Hi, here.Hi)}
}

// displaced reports whether an axis moves x other than by a counter's own term, as in i+gap[i].
func (d dependences) displaced(x bounds.Pattern, along axisSet) bool {
	return slices.ContainsFunc(x.Terms, func(t bounds.Term) bool {
		return !d.counts(t) && d.termInfluence(t)&along != 0 || d.staggers(t.Atoms[0], along)
	})
}

// staggers reports whether v is an inner counter that skips values, and whether an axis decides which, as in for j := i % 2; j < n; j += 2.
func (d dependences) staggers(v *ir.Value, along axisSet) bool {
	loop := headedLoop(d.a, v)
	if loop == nil {
		return false
	}
	skips, decided := false, false
	for k, arg := range v.Args {
		if !loop.Contains(v.Block.Preds[k]) {
			decided = decided || d.influence[arg.ID]&along != 0
		} else if step, known := d.a.Poly(arg).Minus(d.a.Poly(v)).Number(); !known || step < -1 || step > 1 {
			skips, decided = true, decided || !known && d.influence[arg.ID]&along != 0
		}
	}
	return skips && decided
}

// counts reports whether t is a multiple of the counter of an axis or of an inner loop.
func (d dependences) counts(t bounds.Term) bool {
	_, isCounter := d.a.Axis(t)
	return isCounter || headedLoop(d.a, t.Atoms[0]) != nil
}
