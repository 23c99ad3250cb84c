package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
)

// refuseInCallees is refuseDependences for the functions that are not inlined.
// It knows nothing of the counters there, only where each pointer may lead.
func (d dependences) refuseInCallees() {
	writes := calls.Having(d.funcs(), d.flow.writesShared)
	for _, root := range d.roots() {
		for call := range calls.Sites(root) {
			switch {
			case !writes[call.Callee()]:
			case root != d.iterate:
				d.refuse(call, combinerWrite)
			case d.speculated(call):
				d.refuse(call, speculatedWrite)
			}
		}
	}
	for _, w := range d.accesses {
		f := w.Block.Func
		if w.Op != ir.Store || d.isRoot(f) {
			continue
		}
		inCallee := dependences{unit: d.unit, a: d.analyses[f]}
		updates := slices.ContainsFunc(d.accesses, func(r *access) bool {
			return r.Op == ir.Load && r.Block.Func == f && inCallee.same(r.address, w.address)
		})
		w.update = updates && d.loop.Reduce
		switch {
		case w.update && d.flow.reaches[w.Args[0]]&inCommon != 0:
			d.refuse(w.Value, hiddenUpdate)
		case !d.loop.Unchecked && d.isOneVariable(w.Args[0], map[*ir.Value]bool{}) && !d.isSingledOut(f, updates):
			d.refuse(w.Value, sharedWrite)
		}
	}
}

// isOneVariable reports whether p is at a fixed place in an input, or behind a pointer at such a place, whoever calls its function.
func (d dependences) isOneVariable(p *ir.Value, seen map[*ir.Value]bool) bool {
	root, _, fixed := splitConstant(p)
	if fixed && root.Op == ir.Load {
		holder, _ := split(root.Args[0])
		return !seen[holder] && d.isOneVariable(root.Args[0], seen)
	}
	if !fixed || root.Op != ir.Param || seen[root] {
		return fixed && (root.Op == ir.Input || seen[root] && p == root) // a recursive call may pass it on
	}
	seen[root] = true
	defer delete(seen, root)
	args := d.flow.from[root]
	return len(args) > 0 && !slices.ContainsFunc(args, func(arg *ir.Value) bool { return !d.isOneVariable(arg, seen) })
}

// isSingledOut reports whether the iteration reaches f only for one value of a counter.
func (d dependences) isSingledOut(f *ir.Func, updates bool) bool {
	for call := range calls.Sites(d.iterate) {
		if slices.Contains(calls.Reached(call.Callee()), f) && !d.isCalledByOne(call, updates) {
			return false
		}
	}
	return true
}

func (d dependences) isCalledByOne(call *ir.Value, updates bool) bool {
	once := true
	for k := range d.loop.Axes {
		once = once && d.runsOnce(call, k)
	}
	return once || slices.ContainsFunc(conditions(d.a, call.Block), func(c condition) bool {
		return d.influence[c.ID] != 0 && d.singlesOut(c, allAxes, updates)
	})
}
