package passes

import "github.com/gokernel/gokernel/ir"

// checkHeader finds the writes that may change what the plain loop's header loads for each iteration, and the stub
// only once. It follows pointers from the same variable: the host sees to it that different ones lead to different memory.
func checkHeader(u *unit) {
	if u.Plan.InOrder != "" {
		return
	}
	d := dependences{unit: u, a: u.analyses[u.iterate]}
	for _, r := range u.accesses {
		if !r.header {
			continue
		}
		for _, w := range u.accesses {
			switch {
			case !writesMemory(w.Value) || w.Op == ir.Accumulate || !u.mayChange(w, r):
			case len(u.loop.Axes) == 1 && r.Block.Func == u.iterate && w.Block.Func == u.iterate && d.same(r.address, w.address):
				u.refuse(w.Value, "this changes what the loop's header reads, so the loop cannot be counted; use a fixed bound and step")
			default:
				u.keepOrder(w.Value, "this may change what the loop's header reads; copy the bound to a variable before the loop")
			}
		}
	}
}

// mayChange reports whether w may give the word that r loads another value.
func (u *unit) mayChange(w, r *access) bool {
	switch {
	case !mayAlias(w.Ref(), r.Ref()), w.Op == ir.Store && w.Args[1] == r.Value:
		return false
	case w.root == r.root && u.areApart(w, r), u.inOtherFields(w, r):
		return false
	case w.root != r.root && len(w.Terms) > 0 && isField(r.Ref()) && !isField(w.Ref()): // a slice's element, perhaps of an array beside the field
		return false
	}
	return tracer{u, map[[2]origin]bool{}}.meet(u.originsOf(w.Args[0]), u.originsOf(r.Args[0]))
}

func isField(ref *ir.Ref) bool { return ref != nil && ref.Field != "" }

// areApart reports whether two accesses from one root lie at distances from it that never meet, as x[0] and x[i+1] do.
func (u *unit) areApart(x, y *access) bool {
	a := u.analyses[x.Block.Func]
	xs, ys := u.bounds.Known(a.Sum(x.offsets, x.Value)), u.bounds.Known(a.Sum(y.offsets, y.Value))
	return xs.Hi <= ys.Lo-x.size && ys.Lo >= 0 || ys.Hi <= xs.Lo-y.size && xs.Lo >= 0
}
