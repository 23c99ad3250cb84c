package outline

import (
	"go/types"
	"slices"
)

// hasOtherName reports whether the text of an inner loop may reach its accumulator a, other than by a's updates.
// That two variables from outside the iteration lead to different memory is for the host to check.
func (k *kernel) hasOtherName(in *innerLoop, a *accumulator) bool {
	mentions := in.evaluated()
	if axis := in.outermost(); axis.span != nil && axis.value != nil {
		mentions = append(mentions, in.reads(axis.operand)...)
	}
	target := k.traceInner(in, a.place)
	return slices.ContainsFunc(mentions, func(m mention) bool {
		if slices.ContainsFunc(a.updates, func(u *update) bool { return u.includes(m.expr) }) || in.isMeasured(m) {
			return false
		}
		p, t := m.place, k.info.TypeOf(m.expr)
		if is[*types.Pointer](t) {
			p, t = p.then(indirect), pointee(t)
		} else if is[*types.Slice](t) {
			p, t = p.then(indirect).then(step{}), elementOf(t)
		}
		p = k.traceInner(in, p)
		if kindsOf(t)&kindsOf(a.typ) == 0 || is[*types.Basic](t) && is[*types.Basic](a.typ) && !p.endsLike(target) {
			return false
		}
		return k.mayMeet(p, target) && p.indirections() == target.indirections() || k.mayStrayTo(in, p, target) || k.mayStrayTo(in, target, p)
	})
}

// traceInner follows the pointers and slices of both loops' iterations. A copy of a value is another place than its source.
func (k *kernel) traceInner(in *innerLoop, p place) place {
	for _, loop := range []*kernel{in.kernel, k} {
		if p.indirections() > 0 {
			p = loop.trace(p)
		}
	}
	return p
}

func (p place) indirections() (n int) {
	for _, s := range p.steps {
		if s == indirect {
			n++
		}
	}
	return n
}

// mayStrayTo reports whether p goes through a pointer that the iteration may have aimed at q.
func (k *kernel) mayStrayTo(in *innerLoop, p, q place) bool {
	switch {
	case p.indirections() == 0 || q.indirections() == 0 && !isGlobal(q.root) && !in.exposed[q.root]:
		return false
	case k.isGiven(p.root):
		return p.indirections() > 1 && q.indirections() == 0 && k.isOwn(q.root)
	}
	return p.indirections() > 1 || !k.holdsNewObject(p.root) && !in.holdsNewObject(p.root)
}

// isOwn reports whether each iteration has its own v, as it has those of the function of an each stub.
func (k *kernel) isOwn(v *types.Var) bool { return k.isPrivate(v) || k.annotated.Each && !isGlobal(v) }

// isGiven reports whether v has its value from outside the iteration.
func (k *kernel) isGiven(v *types.Var) bool {
	return !k.isOwn(v) || k.annotated.Each && v.Pos() < k.annotated.Decl.Body.Pos()
}

// holdsNewObject reports whether v has one value, which leads to memory that its definition makes.
func (k *kernel) holdsNewObject(v *types.Var) bool {
	value := k.aliased(v)
	return value != nil && k.storesOf(value).isFresh(k.function, value, nil)
}
