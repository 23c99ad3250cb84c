package outline

import (
	"go/ast"
	"slices"

	"github.com/gokernel/gokernel/runtime/plan"
)

// A shared loop is counted before its first iteration, where the plain one evaluates its bound and step for each.

// mayMoveBound reports whether an inner loop may write what its header keeps loading.
// That two variables from outside the iteration lead to different memory is for the host to check.
func (k *kernel) mayMoveBound(in *innerLoop) bool {
	return slices.ContainsFunc(in.reloadedMentions(), func(m mention) bool {
		read := k.cellOf(in, m)
		return k.mayAssign(in, read) || in.unassignedKinds()&kindsOf(read.typ) != 0 && k.mayLend(in, read)
	})
}

// reloadedMentions is what the header names, and what its callees name without being given it.
func (in *innerLoop) reloadedMentions() (all []mention) {
	for _, e := range in.reloaded(in.outermost()) {
		for _, code := range in.storesOf(e).extents {
			all = append(all, slices.DeleteFunc(in.reads(code), func(m mention) bool { return within(m.place.root.Pos(), code) })...)
		}
	}
	return all
}

// mayAssign reports whether the loop's own text may assign a part of c.
func (k *kernel) mayAssign(in *innerLoop, c cell) bool {
	return slices.ContainsFunc(in.written, func(target ast.Expr) bool {
		p := k.traceInner(in, in.placeOf(target))
		if p.root == nil { // as in at(j).n = 0
			return kindsOf(k.info.TypeOf(target))&kindsOf(c.typ) != 0 && k.mayLend(in, c)
		}
		return k.mayOverlap(in, cell{p, k.info.TypeOf(target)}, c)
	})
}

// unassignedKinds is those of the words that the loop may write in other ways.
func (in *innerLoop) unassignedKinds() plan.Kinds {
	s := in.storesOf(in.body)
	s.targets = slices.DeleteFunc(s.targets, func(target phrase) bool { return slices.Contains(in.written, target.expr) })
	return s.kinds()
}

// mayLend reports whether code that the loop calls may find its way to c.
func (k *kernel) mayLend(in *innerLoop, c cell) bool {
	if isGlobal(c.root) || in.isEnclosed(c.root) {
		return true
	}
	return slices.ContainsFunc(in.reads(in.body), func(m mention) bool {
		p := m.place
		if in.addressed(m.parent) != m.expr {
			if in.isMeasured(m) || isPlainData(k.info.TypeOf(m.expr)) {
				return false
			}
			p = p.then(indirect)
		}
		p = k.traceInner(in, p)
		return k.mayMeet(p, c.place) || k.mayStrayTo(in, p, c.place) || k.mayStrayTo(in, c.place, p)
	})
}
