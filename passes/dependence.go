package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
)

// refuseDependences refuses the writes that are certain to meet another
// iteration, and accumulations that the front end did not take for such.
// What is merely possible is the author's promise.
func refuseDependences(u *unit) {
	refuseSpeculatedAssignments(u)
	d := dependences{unit: u, a: u.analyses[u.iterate]}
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
		case w.update && !d.own(w.address):
			u.refuse(w.Value, hiddenUpdate)
		case u.loop.Unchecked:
		case updates && d.shared(w):
			u.refuse(w.Value, "all iterations update the same memory; if this is an accumulation, use //gokernel:reduce")
		case d.shared(w):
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

// shared reports whether iterations that differ only along some axis all make the write w, at one address.
func (d dependences) shared(w *access) bool {
	for k, axis := range d.loop.Axes {
		along := axisSet(1) << k
		if axis.Count != nil && *axis.Count <= 1 || d.influence[w.Args[0].ID]&along != 0 {
			continue
		}
		// A condition on data may share out the elements of a slice. Only the counter can single out who writes a variable.
		variable := len(w.Terms) == 0 && d.influence[w.root.ID] == 0
		if !slices.ContainsFunc(conditions(d.a, w.Block), func(c condition) bool {
			return d.influence[c.ID]&along != 0 && (!variable || d.singlesOut(c, along))
		}) {
			return true
		}
	}
	return false
}

// singlesOut reports whether c is of the kind i == k, where k does not change along the axis of i.
func (d dependences) singlesOut(c condition, along axisSet) bool {
	sides, ok := c.sides(d.a)
	return ok && !d.displaced(sides, along) && (c.Op == ir.Eq && c.toward || c.Op == ir.Ne && !c.toward)
}

// maxNeighbour is the distance up to which two iterations are taken to exist in every loop worth compiling.
// The host tests greater distances against the number of iterations.
const maxNeighbour = 8

// recurs reports whether w touches what other touches a few iterations before or after.
func (d dependences) recurs(w, other *access) bool {
	return other.Block.Func == d.iterate && d.neighbours(w.address, other.address, w.size, other.size) &&
		d.inMostIterations(w) && d.inMostIterations(other) && (d.implies(w, other) || d.implies(other, w))
}

// implies reports whether y stands under no condition that x does not.
// Otherwise each may have its own share of the iterations, as with i < k and i >= k.
func (d dependences) implies(x, y *access) bool {
	given := conditions(d.a, x.Block)
	return !slices.ContainsFunc(conditions(d.a, y.Block), func(c condition) bool { return !slices.Contains(given, c) })
}

func (d dependences) neighbours(x, y address, xSize, ySize int64) bool {
	if !x.SameTerms(y.Pattern) {
		return false
	}
	distance := x.Base.Minus(y.Base)
	if x.root != y.root {
		return x.root.Op == ir.Load && y.root.Op == ir.Load && len(distance) == 0 &&
			d.neighbours(d.holder(x), d.holder(y), ir.Ptr.Size(), ir.Ptr.Size())
	}
	for _, t := range x.Terms {
		k, isCounter := d.a.Axis(t)
		if !isCounter || d.loop.Axes[k].Step == nil || len(distance) == 0 || d.displaced(x.Pattern, 1<<k) {
			continue
		}
		axis, reach := d.loop.Axes[k], int64(maxNeighbour)
		if axis.Count != nil {
			reach = min(reach, *axis.Count-1)
		}
		for steps := -reach; steps <= reach; steps++ {
			gap, known := distance.Plus(t.Scale.Times(bounds.Constant(steps * *axis.Step))).Number()
			if known && steps != 0 && -xSize < gap && gap < ySize {
				return true
			}
		}
	}
	return false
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

// inMostIterations reports whether only the limits of counters stand between an iteration and x.
// A condition such as i%2 == 0 may keep neighbours apart.
func (d dependences) inMostIterations(x *access) bool {
	return !slices.ContainsFunc(conditions(d.a, x.Block), func(c condition) bool {
		sides, ok := c.sides(d.a)
		return !ok || c.Op == ir.Eq || c.Op == ir.Ne || slices.ContainsFunc(sides.Terms, func(t bounds.Term) bool { return !d.counts(t) })
	})
}
