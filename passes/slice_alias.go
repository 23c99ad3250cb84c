package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
)

// sources is ir.Origins across calls, for pointers to the caller's memory.
func (fl *flow) sources(p *ir.Value) (found values) {
	seen := valueSet{}
	for work := (values{p}); len(work) > 0; work = work[1:] {
		if p := work[0]; !seen[p] && fl.shared(p) {
			seen[p], work = true, append(work, fl.from[p]...)
			if len(fl.from[p]) == 0 {
				found = append(found, p)
			}
		}
	}
	return found
}

// sameObject reports whether two sources may be loaded from one place.
func (m *sliceMemory) sameObject(x, y *ir.Value, followed valueSet) bool {
	switch {
	case x == y || followed[x]:
		return true
	case x.Op == ir.Input || y.Op == ir.Input:
		return x.Aux == y.Aux
	case !mayAlias(x.Ref(), y.Ref()):
		return false
	case x.Block.Func != m.f || y.Block.Func != m.f:
		return true
	}
	p, q := addressOf(m.a, x.Args[0]), addressOf(m.a, y.Args[0])
	if !m.flow.shared(p.root) || !m.flow.shared(q.root) {
		return true // kept in a variable
	}
	followed[x] = true
	return p.SameTerms(q.Pattern) && p.Base.Equal(q.Base) && slices.ContainsFunc(m.flow.sources(p.root), func(holder *ir.Value) bool {
		return slices.ContainsFunc(m.flow.sources(q.root), func(other *ir.Value) bool { return m.sameObject(holder, other, followed) })
	})
}

// misses reports whether the load r provably finds nothing that the store w has left in the same iteration.
func (m *sliceMemory) misses(r, w *ir.Value) bool {
	x, y := addressOf(m.a, r.Args[0]), addressOf(m.a, w.Args[0])
	distance, known := x.Base.Minus(y.Base).Number()
	if x.root != y.root || !x.SameTerms(y.Pattern) || !known {
		return false
	}
	loop := m.a.Loops.Innermost(w.Block)
	if loop == nil {
		return !m.mayPrecede(w, w) && (distance >= w.Moved().Size() || -distance >= r.Moved().Size())
	}
	// Each round of the loops around them may read an element of its own, and then overwrite it.
	for ; loop != nil; loop = loop.Parent {
		if !slices.ContainsFunc(x.Terms, func(t bounds.Term) bool { return headedLoop(m.a, t.Atoms[0]) == loop && isCounter(t.Atoms[0]) }) {
			return false
		}
	}
	return distance == 0 && m.dominates(r, w)
}

// isCounter reports whether the variable of a loop goes up or down by a constant in each round.
func isCounter(phi *ir.Value) bool {
	return len(phi.Args) == 2 && slices.ContainsFunc(phi.Args, func(next *ir.Value) bool {
		return next.Op == ir.Add && next.Args[0] == phi && next.Args[1].Op == ir.Const
	})
}

func (m *sliceMemory) dominates(x, y *ir.Value) bool {
	if x.Block == y.Block {
		return slices.Index(x.Block.Values, x) < slices.Index(x.Block.Values, y)
	}
	return m.a.Dom.Dominates(x.Block, y.Block)
}

// mayPrecede reports whether some path leads from x to y.
func (m *sliceMemory) mayPrecede(x, y *ir.Value) bool {
	if m.follows[x.Block] == nil {
		m.follows[x.Block] = blocksAfter(x.Block)
	}
	return m.follows[x.Block][y.Block] || x.Block == y.Block && m.dominates(x, y)
}

func blocksAfter(b *ir.Block) map[*ir.Block]bool {
	after := map[*ir.Block]bool{}
	for work := slices.Clone(b.Succs); len(work) > 0; work = work[1:] {
		if !after[work[0]] {
			after[work[0]], work = true, append(work, work[0].Succs...)
		}
	}
	return after
}
