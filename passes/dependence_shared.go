package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
)

// shared reports whether iterations that differ only along some axis all make the write w, at one address.
func (d dependences) shared(w *access, updates bool) bool {
	for k := range d.loop.Axes {
		along := axisSet(1) << k
		if d.influence[w.Args[0].ID]&along != 0 || d.runsOnce(w.Value, k) {
			continue
		}
		// A condition on data may share out the elements of a slice. Only the counter can single out who writes a variable.
		variable := len(w.Terms) == 0 && d.influence[w.root.ID] == 0
		if !slices.ContainsFunc(conditions(d.a, w.Block), func(c condition) bool {
			return d.influence[c.ID]&along != 0 && (!variable || d.singlesOut(c, along, updates))
		}) {
			return true
		}
	}
	return false
}

// runsOnce reports whether v is known to run for at most one value of the counter of axis k.
func (d dependences) runsOnce(v *ir.Value, k int) bool {
	axis, values := d.loop.Axes[k], d.counter(k, v)
	if axis.Count != nil && *axis.Count <= 1 || values.Lo >= values.Hi {
		return true
	}
	return axis.Step != nil && uint64(values.Hi-values.Lo) < uint64(max(*axis.Step, -*axis.Step))
}

// singlesOut reports whether c is of the kind i == k, where k does not change along the axis of i, or picks an end of that axis.
// An update under i >= k-1 is more likely a sum that lacks its directive.
func (d dependences) singlesOut(c condition, along axisSet, updates bool) bool {
	sides, ok := c.sides(d.a)
	switch {
	case !ok || d.displaced(sides, along):
		return false
	case c.Op == ir.Eq || c.Op == ir.Ne:
		return c.toward == (c.Op == ir.Eq)
	}
	return !updates && d.picksEnd(c, along)
}

// picksEnd reports whether the inequality c amounts to i <= lo or i >= hi-1, at an end of an axis that only the host knows.
// That the axis is [lo, hi) is the author's promise.
func (d dependences) picksEnd(c condition, along axisSet) bool {
	less, more := d.a.Pattern(c.Args[:1]), d.a.Pattern(c.Args[1:])
	strict := c.Op == ir.LtS || c.Op == ir.LtU
	if !c.toward {
		less, more, strict = more, less, !strict
	}
	terms := slices.Concat(less.Terms, more.Terms)
	if len(terms) != 1 || !terms[0].Scale.Equal(bounds.Constant(1)) {
		return false
	}
	k, isCounter := d.a.Axis(terms[0])
	axis := d.loop.Axes[k]
	if !isCounter || along&(1<<k) == 0 || axis.Count != nil {
		return false
	}
	room := more.Base.Minus(less.Base) // c is i <= room, or -i <= room
	if strict {
		room = room.Minus(bounds.Constant(1))
	}
	down := axis.Step != nil && *axis.Step < 0
	if len(less.Terms) > 0 {
		return (down || axis.Start == nil) && !hasConstant(room)
	}
	hi := bounds.Constant(1).Minus(room)
	return (!down || axis.Start == nil) && len(hi) > 0 && !hasConstant(hi)
}

func hasConstant(p bounds.Poly) bool {
	return slices.ContainsFunc(p, func(m bounds.Monomial) bool { return len(m.Atoms) == 0 })
}
