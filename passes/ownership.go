package passes

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
)

// same reports whether x and y are the same address, though a pointer on the way may have been loaded twice.
func (d dependences) same(x, y address) bool {
	return x.SameTerms(y.Pattern) && x.Base.Equal(y.Base) && d.sameRoot(x, y)
}

func (d dependences) sameRoot(x, y address) bool {
	return x.root == y.root || x.root.Op == ir.Load && y.root.Op == ir.Load && d.same(d.holder(x), d.holder(y))
}

// copiesBack reports whether a callee's loop writes the element that another loop has read, as when a large struct is updated by value.
func (d dependences) copiesBack(w, r *access) bool {
	element := func(x address) address {
		x.Terms = slices.DeleteFunc(slices.Clone(x.Terms), func(t bounds.Term) bool { return headedLoop(d.a, t.Atoms[0]) != nil })
		return x
	}
	written := element(w.address)
	selected := len(written.Terms) > 0 || written.root.Op == ir.Load
	return d.position(w.Value).Caller != nil && selected && d.same(element(r.address), written)
}

// holder is the address from which the root of x was loaded.
func (d dependences) holder(x address) address { return addressOf(d.a, x.root.Args[0]) }

// own reports whether x belongs to the iteration: an element that its counter
// selects, or what such an element holds. A pointer in a field may well be shared.
// The host tests the strides, by the regions or by the selections.
func (d dependences) own(x address, user *ir.Value) bool {
	x.Pattern, _ = d.a.Unwind(x.Pattern, user)
	indexed := counterTerms(d.a, x.Pattern) > 0
	switch {
	case x.root.Op == ir.Input:
		return indexed
	case indexed && d.influence[x.root.ID] == 0:
		return !d.slides(x)
	case x.root.Op == ir.Load && d.flow.shared(x.root.Args[0]):
		return behindWord(inOwn, x.root.Ref()) == inOwn && d.own(d.holder(x), x.root)
	case x.root.Op == ir.Load || x.root.Op == ir.Extract:
		return d.flow.reaches[x.root]&inCommon == 0
	}
	return d.ownChoice(x)
}

// slides reports whether x is of the kind a[i+j], where a change in j makes up for one in the counter.
func (d dependences) slides(x address) bool {
	return slices.ContainsFunc(x.Terms, func(t bounds.Term) bool {
		_, isCounter := d.a.Axis(t)
		varies := d.counts(t) || d.termInfluence(t) != 0
		return !isCounter && varies && slices.ContainsFunc(x.Terms, func(c bounds.Term) bool {
			_, isCounter := d.a.Axis(c)
			return isCounter && c.Scale.Equal(t.Scale)
		})
	})
}

// ownChoice reports whether x is a choice among the iteration's variables and its elements of different inputs.
func (d dependences) ownChoice(x address) bool {
	choices := choicesOf(x.root)
	if choices == nil {
		return false
	}
	if !slices.ContainsFunc(ir.Origins(x.root), func(o *ir.Value) bool { return d.flow.reaches[o]&inCommon != 0 }) {
		return true
	}
	taken := map[*ir.Value]*ir.Value{} // by root
	for _, p := range choices {
		if !d.flow.shared(p) {
			continue
		}
		root, offsets := split(p)
		index := d.a.Pattern(append(offsets, x.offsets...))
		if root.Op != ir.Input || cmp.Or(taken[root], p) != p || len(index.Terms) == 0 || !onlyCounters(d.a, index) {
			return false
		}
		taken[root] = p
	}
	return true
}
