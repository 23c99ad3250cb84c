package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// foldPhis replaces each group of phis that only pass one value among themselves
// by that value. The groups are strongly connected components, as in Braun and
// others, "Simple and Efficient Construction of Static Single Assignment Form".
func foldPhis(phis []*ir.Value) bool {
	changed := false
	for _, group := range components(phis) {
		member := make(map[*ir.Value]bool, len(group))
		for _, phi := range group {
			member[phi] = true
		}
		var source *ir.Value
		var inner []*ir.Value
		several := false
		for _, phi := range group {
			resolveArgs(phi)
			isInner := true
			for _, a := range phi.Args {
				if !member[a] {
					several = several || source != nil && source != a
					source, isInner = a, false
				}
			}
			if isInner {
				inner = append(inner, phi)
			}
		}
		if several {
			changed = len(inner) > 0 && foldPhis(inner) || changed
			continue
		}
		for _, phi := range group {
			phi.Replace(source)
		}
		changed = true
	}
	return changed
}

// components splits phis by Tarjan's algorithm, each component after those that its operands are in.
func components(phis []*ir.Value) [][]*ir.Value {
	const unseen, finished = 0, -1
	depth := make(map[*ir.Value]int, len(phis)) // for a phi on the stack, its position from 1
	for _, phi := range phis {
		depth[phi] = unseen
	}
	var groups [][]*ir.Value
	var stack []*ir.Value
	var visit func(*ir.Value) int
	visit = func(phi *ir.Value) (lowest int) {
		stack = append(stack, phi)
		own := len(stack)
		depth[phi], lowest = own, own
		for _, a := range phi.Args {
			d, listed := depth[a]
			if listed && d == unseen {
				d = visit(a)
			}
			if listed && d != finished {
				lowest = min(lowest, d)
			}
		}
		if lowest == own {
			groups = append(groups, slices.Clone(stack[own-1:]))
			for _, member := range stack[own-1:] {
				depth[member] = finished
			}
			stack = stack[:own-1]
		}
		return lowest
	}
	for _, phi := range phis {
		if depth[phi] == unseen {
			visit(phi)
		}
	}
	return groups
}
