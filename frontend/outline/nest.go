package outline

import (
	"go/ast"
	"go/types"
	"slices"
)

// collapse adds the inner loops that dims= asks for, as far as they form a box.
// The others stay inside the iteration, which the author's promise allows too.
func (k *kernel) collapse() {
	body, box := k.body, true
	for depth := 1; depth < k.Dims; depth++ {
		loop, label, inner := nestedLoop(body)
		if loop == nil {
			k.refuse(k.outermost().loop.Pos(), "dims=%d needs that many directly nested loops, and this nest has %d; lower dims=", k.Dims, depth)
			return
		}
		a, problem := k.newAxis(loop, label)
		if box = box && len(body.List) == 1 && problem == nil && k.canJoin(a); box {
			k.axes, k.body = append(k.axes, a), a.body
		}
		body = inner
	}
}

// nestedLoop finds the loop among body's own statements that starts the deepest nest.
func nestedLoop(body *ast.BlockStmt) (loop ast.Stmt, label *ast.LabeledStmt, inner *ast.BlockStmt) {
	for _, s := range body.List {
		labeled, _ := s.(*ast.LabeledStmt)
		if labeled != nil {
			s = labeled.Stmt
		}
		switch s := s.(type) {
		case *ast.ForStmt:
			loop, label, inner = s, labeled, s.Body
		case *ast.RangeStmt:
			loop, label, inner = s, labeled, s.Body
		default:
			continue
		}
		if deeper, _, _ := nestedLoop(inner); deeper != nil {
			break
		}
	}
	return loop, label, inner
}

// canJoin reports whether a runs the same iterations every time, each of which could be started by itself.
func (k *kernel) canJoin(a *axis) bool {
	if a.clauses != nil && (a.start == nil || len(a.init.(*ast.AssignStmt).Lhs) > 1) {
		return false
	}
	if a.clauses != nil && a.offset != nil && k.isConstant(a.start) && !types.Identical(a.typ, types.Typ[types.Int]) {
		return false // the sum of two constants may not wrap
	}
	if a.span != nil && !a.integer && (a.array != nil && k.runsCode(a.operand) || !k.isPredeclared("len", a.body.Lbrace)) {
		return false
	}
	for _, e := range slices.Concat(a.initial(), a.repeated()) {
		if !k.isInvariant(e) || k.isMentioned(a.counter, e) || k.storeThatChanges(e) != nil || k.hasSideEffect(e) {
			return false
		}
	}
	if slices.ContainsFunc(k.jumpsOutOf(a), func(s ast.Stmt) bool { return !k.isLeaving(s) }) {
		return false
	}
	if a.span != nil && a.value != nil && a.array != nil && (a.array.Len() == 0 || is[*types.Array](k.info.TypeOf(a.operand)) && k.mayWriteElements(a)) {
		return false // Go copies the array, where the nest only indexes it
	}
	// Every iteration of the nest makes the outer loop's variables anew.
	outer := k.innermost()
	if outer.counter != nil && k.exposed[outer.counter] || k.copied != nil {
		return false
	}
	return outer.span == nil || outer.value == nil || k.isSteady(outer.value) && !k.mayWriteElements(outer)
}

// mayWriteElements reports whether the loop may write the elements that a's value is a copy of.
func (k *kernel) mayWriteElements(a *axis) bool {
	elements := k.rangedElement(a.value)
	if elements.root == nil && a == k.outermost() {
		return false // they are held in a variable of ours, whose overlap with the others is checked at the call
	}
	return k.mayWrite(elements, a.value.Type())
}
