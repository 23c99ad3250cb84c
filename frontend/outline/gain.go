package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// gainsBySharing reports whether the unmarked loop in only accumulates, and walks along rows
// that differ from one iteration of k to the next. A thread for each row would not coalesce its loads.
func (k *kernel) gainsBySharing(in *innerLoop) bool {
	a := in.outermost()
	if k.annotated.Each || len(k.axes) > 1 || in.accumulators == nil || a.clauses != nil && a.step != nil || !in.onlyAccumulates() {
		return false
	}
	if slices.ContainsFunc(in.accumulators, k.needsPromise) {
		return false
	}
	if slices.ContainsFunc(in.enclosing, IsLoop) {
		return false // the row is read again and again, from the cache
	}
	ownRow := func(e ast.Expr) bool {
		for _, obj := range k.mentions(e) {
			if k.isPrivate(obj) && !in.isPrivate(obj) {
				return true
			}
		}
		return false
	}
	gains := a.span != nil && a.value != nil && a.array == nil && ownRow(a.operand)
	for n := range ast.Preorder(in.body) {
		element, ok := n.(*ast.IndexExpr)
		if !ok || !in.isMentioned(a.counter, element.Index) {
			continue
		}
		if !in.isUnitStride(element.Index) {
			return false
		}
		gains = gains || is[*types.Slice](k.info.TypeOf(element.X)) && ownRow(element)
	}
	return gains
}

// needsPromise reports whether regrouping a could change more than rounding. Nobody has said that
// its combiner is associative, and what outlives the iteration shows how far that had come when it panicked.
func (k *kernel) needsPromise(a *accumulator) bool {
	v := holder(k.info, a.target)
	return a.call != nil || (v == nil || !k.isOwn(v)) && !mayBe(a.typ, types.IsFloat|types.IsComplex)
}

// onlyAccumulates reports whether the loop's iterations are certain to be independent, apart from its accumulators.
func (in *innerLoop) onlyAccumulates() bool {
	for n := range ast.Preorder(in.body) {
		if call, ok := n.(*ast.CallExpr); ok && in.runsCode(call) && !in.isHarmless(call) {
			return false
		}
	}
	return !slices.ContainsFunc(in.written, func(target ast.Expr) bool {
		root := holder(in.info, target)
		accumulated := slices.ContainsFunc(in.accumulators, func(a *accumulator) bool { return a.isUpdatedAt(target) })
		return root == nil || in.exposed[root] || !accumulated && !in.isPrivate(root)
	})
}

// isUnitStride reports whether index is the loop's counter plus what does not change.
func (in *innerLoop) isUnitStride(index ast.Expr) bool {
	sum, ok := ast.Unparen(index).(*ast.BinaryExpr)
	if !ok {
		return variable(in.info, index) == in.outermost().counter
	}
	return sum.Op == token.ADD && in.isInvariant(sum.X) && in.isUnitStride(sum.Y) ||
		(sum.Op == token.ADD || sum.Op == token.SUB) && in.isUnitStride(sum.X) && in.isInvariant(sum.Y)
}
