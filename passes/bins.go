package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

const binsInUse = "this may touch the bins of one of the loop's histograms, whose terms come in any order; " +
	"use them after the loop, or keep the bins apart from what the loop reads"

// refuseUsedBins refuses the other accesses that come to a histogram's bins by
// the same way as its updates, where the host cannot compare the two before a launch.
func refuseUsedBins(u *unit) {
	if u.loop.Unchecked {
		return
	}
	for _, bin := range u.accesses {
		if bin.Op != ir.Accumulate || u.isTallied(bin) {
			continue
		}
		for _, x := range u.accesses {
			if mayConflict(bin, x) && (!u.isDescribed(bin) || !u.isDescribed(x)) && (bin.Ref().Wild || !u.inOtherFields(bin, x)) &&
				(tracer{u, map[[2]origin]bool{}}).meet(u.originsOf(bin.Args[0]), u.originsOf(x.Args[0])) {
				u.refuse(x.Value, binsInUse)
			}
		}
	}
}

// isTallied reports whether bin is an entry of the table that stands for a map. Each histogram has
// a table to itself, though all find their entries by the same code, and the host compares the maps.
func (u *unit) isTallied(bin *access) bool {
	return slices.ContainsFunc(u.originsOf(bin.Args[0]), func(o origin) bool { return o.load != nil && isLink(o.load) })
}

// comparesBins reports whether v compares two pointers that both lie within the extents of a histogram's
// updates, as in a statement that assigns several bins. A device has those, so the regions can stay described.
func (u *unit) comparesBins(v *ir.Value) bool {
	if v.Op != ir.Eq && v.Op != ir.Ne || v.Args[0].Type != ir.Ptr {
		return false
	}
	a := u.analyses[v.Block.Func]
	narrows := func(c condition) bool { return mayNarrow(c.Value) && !slices.Contains(conditions(a, v.Block), c) }
	isBin := func(p *ir.Value) bool {
		return slices.ContainsFunc(u.accesses, func(x *access) bool {
			return x.Op == ir.Accumulate && x.Args[0] == p && !slices.ContainsFunc(conditions(a, x.Block), narrows)
		})
	}
	return isBin(v.Args[0]) && isBin(v.Args[1])
}

// mayNarrow reports whether a condition may say something about the range of an integer.
func mayNarrow(c *ir.Value) bool {
	if c.Op == ir.And || c.Op == ir.Or {
		return slices.ContainsFunc(c.Args, mayNarrow)
	}
	return !c.Op.Is(ir.Comparison) || c.Args[0].Type != ir.Ptr && !c.Args[0].Type.IsFloat()
}

func mayConflict(bin, x *access) bool {
	sameKind := bin.size == x.size && bin.Value.Moved().IsFloat() == x.Value.Moved().IsFloat()
	return updateOf(bin.Value) != updateOf(x.Value) && mayAlias(bin.Ref(), x.Ref()) && (sameKind || !bin.Ref().IsTyped())
}

func (u *unit) isDescribed(x *access) bool {
	return x.root.Op == ir.Input && len(u.Plan.Regions[u.regionOf[inputIndex(x.root)]].Accesses) > 0
}

// An origin is where a pointer to the caller's memory comes from: a load, or else an input.
type origin struct {
	load  *ir.Value
	input int
}

func (u *unit) originsOf(p *ir.Value) (origins []origin) {
	seen := map[*ir.Value]bool{}
	for work := (values{p}); len(work) > 0; work = work[1:] {
		p := work[0]
		if seen[p] || !u.flow.shared(p) {
			continue
		}
		seen[p], work = true, append(work, u.flow.from[p]...)
		switch {
		case p.Op == ir.Input:
			origins = append(origins, origin{input: inputIndex(p)})
		case readsMemory(p) && u.flow.shared(p.Args[0]):
			origins = append(origins, origin{load: p})
		case readsMemory(p):
			for _, s := range u.flow.stores {
				if mayAlias(s.Ref(), p.Ref()) {
					work = append(work, s.pointer)
				}
			}
		}
	}
	return origins
}

// A tracer follows two pointers back in step.
type tracer struct {
	*unit
	seen map[[2]origin]bool
}

// meet reports whether one of xs and one of ys come from the same variable through the same fields.
func (t tracer) meet(xs, ys []origin) bool {
	return slices.ContainsFunc(xs, func(x origin) bool {
		return slices.ContainsFunc(ys, func(y origin) bool {
			if x == y || t.seen[[2]origin{x, y}] {
				return x == y
			}
			t.seen[[2]origin{x, y}] = true
			xWord, xHolders := t.holders(x)
			yWord, yHolders := t.holders(y)
			return (x.load != nil || y.load != nil) && mayAlias(xWord, yWord) && t.meet(xHolders, yHolders)
		})
	})
}

// holders says from what word the kernel or the host has loaded o, and where the pointer to that comes from.
func (t tracer) holders(o origin) (*ir.Ref, []origin) {
	switch {
	case o.load != nil:
		return o.load.Ref(), t.originsOf(o.load.Args[0])
	case t.Plan.Inputs[o.input].Kind == plan.LoadPointer:
		return t.inputs[o.input].ref, []origin{{input: t.Plan.Inputs[o.input].Index}}
	}
	return nil, nil
}
