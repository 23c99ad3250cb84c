package passes

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// overlay sorts Locals, whose accesses are all in plain sight, into lists that can share their memory, the largest first.
func overlay(locals values) (lists []values) {
	slices.SortStableFunc(locals, func(x, y *ir.Value) int { return cmp.Compare(y.Var().Layout.Size, x.Var().Layout.Size) })
	for _, local := range locals {
		clashes := func(other *ir.Value) bool { return outlives(local, other) || outlives(other, local) }
		if i := slices.IndexFunc(lists, func(list values) bool { return !slices.ContainsFunc(list, clashes) }); i >= 0 {
			lists[i] = append(lists[i], local)
		} else {
			lists = append(lists, values{local})
		}
	}
	return lists
}

// outlives reports whether local may be accessed after point, before it is made anew.
func outlives(local, point *ir.Value) bool {
	seen := map[*ir.Block]bool{}
	var search func(rest values) bool
	search = func(rest values) bool {
		for _, v := range rest {
			if v == local {
				return false
			}
			if isAccess(v) && slices.Contains(ir.Origins(v.Args[0]), local) {
				return true
			}
		}
		return slices.ContainsFunc(rest[0].Block.Succs, func(b *ir.Block) bool {
			first := !seen[b]
			seen[b] = true
			return first && search(b.Values)
		})
	}
	return search(point.Block.Values[slices.Index(point.Block.Values, point):])
}
