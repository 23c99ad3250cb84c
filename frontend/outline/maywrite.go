package outline

import (
	"go/ast"
	"go/types"
	"slices"
)

// mayWrite reports whether the loop may write a part of p, which has type t, by way of p's variable.
// That other variables lead elsewhere is checked at the call.
func (k *kernel) mayWrite(p place, t types.Type) bool {
	meets := func(other place) bool {
		return k.mayMeet(other, p) && !slices.Contains(other.steps[min(len(p.steps), len(other.steps)):], indirect)
	}
	if slices.ContainsFunc(k.written, func(e ast.Expr) bool { return !k.isPrivateTarget(e) && meets(k.traced(e)) }) {
		return true
	}
	lent := p.root == nil || isGlobal(p.root) || k.isEnclosed(p.root) || slices.ContainsFunc(k.reads(k.body), func(m mention) bool {
		at := k.trace(m.place)
		return meets(at) && !k.isMeasured(m) && (len(at.steps) < len(p.steps) || at.isAddress() || k.addressed(m.parent) == m.expr)
	})
	if !lent {
		return false
	}
	s := k.storesOf(k.body)
	s.targets = slices.DeleteFunc(s.targets, func(target phrase) bool {
		return within(target.expr.Pos(), k.body) && (k.isPrivateTarget(target.expr) || p.root != nil && k.isShared(k.traced(target.expr)))
	})
	return s.kinds()&kindsOf(t) != 0
}

func (k *kernel) isPrivateTarget(e ast.Expr) bool {
	v := holder(k.info, e)
	return v != nil && k.isPrivate(v)
}

// isEnclosed reports whether v is captured by a func literal, other than one around the loop.
func (k *kernel) isEnclosed(v *types.Var) bool {
	for n := range ast.Preorder(k.decl.Body) {
		if isFuncLit(n) && !within(v.Pos(), n) && !within(k.body.Pos(), n) && k.isMentioned(v, n) {
			return true
		}
	}
	return false
}
