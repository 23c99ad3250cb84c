package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
)

// scratchGroups partitions a function's pointers to the iteration's own variables and objects,
// and its calls, so that no memory is reached from two groups. It maps each member toward its group's first.
type scratchGroups map[*ir.Value]*ir.Value

func groupScratch(f *ir.Func, fl *flow) scratchGroups {
	g := scratchGroups{}
	for grew := true; grew; {
		size := len(g)
		for v := range f.Values() {
			fresh := v.Op == ir.Local || v.Op == ir.Alloc || v.Op == ir.Thread || isCall(v) || fl.reaches[v]&inHeap != 0
			derived := v.Type == ir.Ptr && slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return g[a] != nil })
			if g[v] == nil && (fresh || derived) {
				g[v] = v
			}
		}
		grew = len(g) > size
	}
	// A callee finds the thread's state, which has the pending panic, without being given a pointer.
	isThread := func(v *ir.Value) bool { return v.Op == ir.Thread }
	threaded := calls.Having(calls.Reached(f), isThread)
	var atThread values
	for v := range f.Values() {
		if v.Type == ir.Ptr || isCall(v) || writesMemory(v) {
			g.join(slices.DeleteFunc(append(values{v}, v.Args...), func(m *ir.Value) bool { return g[m] == nil }))
		}
		if isThread(v) || isCall(v) && threaded[v.Callee()] {
			atThread = append(atThread, v)
		}
	}
	g.join(atThread)
	return g
}

func (g scratchGroups) join(members values) {
	for _, m := range members {
		g[g.first(m)] = g.first(members[0])
	}
}

func (g scratchGroups) first(v *ir.Value) *ir.Value {
	for g[v] != v {
		g[v] = g[g[v]]
		v = g[v]
	}
	return v
}

// share reports whether two accesses or calls may meet in scratch memory.
func (g scratchGroups) share(x, y *ir.Value) bool { return g.leadsTo(memberOf(x), y) }

// memberOf is what stands for an access or a call in its group.
func memberOf(v *ir.Value) *ir.Value {
	if isCall(v) {
		return v
	}
	return v.Args[0]
}

// leadsTo reports whether scratch memory that the access or call v touches may be reached from a member.
func (g scratchGroups) leadsTo(member, v *ir.Value) bool {
	other := memberOf(v)
	return g[member] != nil && g[other] != nil && g.first(member) == g.first(other)
}

func isCall(v *ir.Value) bool { return v.Op == ir.Call || v.Op == ir.Try }

// pointersUsed lists the operands through which v may access memory.
func pointersUsed(v *ir.Value) values {
	switch {
	case isAccess(v):
		return v.Args[:1]
	case isCall(v):
		return handsOver(v)
	}
	return nil
}
