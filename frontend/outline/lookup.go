package outline

import (
	"go/ast"
	"go/types"
	"slices"
)

// isLookedUp reports whether every value of the iteration's variable v leads to memory that outlives the
// loop, and is found by data: by a walk such as n = n.left, by a choice among elements, or by a call.
func (k *kernel) isLookedUp(v *types.Var) bool {
	if k.exposed[v] || !isPointerOrSlice(v.Type()) {
		return false
	}
	values := k.valuesOf(v)
	byData := func(value ast.Expr) bool {
		if call, ok := ast.Unparen(value).(*ast.CallExpr); ok {
			return !k.takesCounter(call)
		}
		return !k.follows(value, k.outermost().counter) && k.ownership(k.traced(value)) != owned
	}
	mayBePrivate := func(value ast.Expr) bool {
		if call, ok := ast.Unparen(value).(*ast.CallExpr); ok { // it may allocate, but then nothing reads the result
			return !k.mayLookUp(call) || !k.isOnlyUpdated(v)
		}
		p := k.traced(value)
		return p.root != v && !k.isShared(p)
	}
	return slices.ContainsFunc(values, byData) && !slices.ContainsFunc(values, mayBePrivate)
}

// takesCounter reports whether a call, like m.Row(i) or rows[i].Data(), has an operand that keeps iterations apart.
func (k *kernel) takesCounter(call *ast.CallExpr) bool {
	return slices.ContainsFunc(append(present(operandOf(call.Fun)), call.Args...), func(e ast.Expr) bool {
		return k.separates(e, k.outermost().counter) || k.ownership(k.traced(e)) == owned && !isPlainData(k.info.TypeOf(e))
	})
}

// mayLookUp reports whether call, of a function or a conversion, cannot give a pointer to the iteration's variables.
func (k *kernel) mayLookUp(call *ast.CallExpr) bool {
	if k.info.Types[call.Fun].IsType() {
		return k.isRepeatable(call) && !slices.ContainsFunc(k.reads(call), func(m mention) bool {
			return !isInteger(k.info.TypeOf(m.expr)) && k.leadsToIteration(m)
		})
	}
	return builtin(k.info, call) == "" && k.isRepeatable(call)
}

// isCallLookup reports whether target lies behind what a call finds by data, as m.Row(label)[j] does.
func (k *kernel) isCallLookup(target ast.Expr) bool {
	if !k.info.Types[target].Addressable() {
		return false
	}
	for operandOf(target) != nil {
		target = operandOf(target)
	}
	call, ok := target.(*ast.CallExpr)
	return ok && k.mayLookUp(call) && !k.takesCounter(call)
}

// mayBeFoundIn reports whether the looked-up v may lead to the same memory as root does.
func (k *kernel) mayBeFoundIn(v, root *types.Var) bool {
	return k.isPrivate(root) || isGlobal(root) || slices.ContainsFunc(k.valuesOf(v), func(value ast.Expr) bool {
		return slices.ContainsFunc(k.reads(value), func(m mention) bool {
			return k.trace(m.place).root == root && !isPlainData(k.info.TypeOf(m.expr))
		})
	})
}

// valuesOf is all that the loop assigns to v, other than nil.
func (k *kernel) valuesOf(v *types.Var) (values []ast.Expr) {
	for n := range ast.Preorder(k.body) {
		names, given := assignment(n)
		for i, name := range names {
			if variable(k.info, name) == v {
				values = append(values, given[min(i, len(given)-1)])
			}
		}
	}
	return slices.DeleteFunc(values, func(e ast.Expr) bool { return k.info.Types[e].IsNil() })
}

// isOnlyUpdated reports whether the loop does nothing with v but compare it with nil and assign through it.
func (k *kernel) isOnlyUpdated(v *types.Var) bool {
	all := k.assignments()
	return !slices.ContainsFunc(k.reads(k.body), func(m mention) bool {
		return m.place.root == v && !k.isMeasured(m) && !slices.ContainsFunc(all, func(u *update) bool { return u.includes(m.expr) })
	})
}

// isMeasured reports whether m only gives its length, or is compared with nil.
func (k *kernel) isMeasured(m mention) bool {
	switch parent := m.parent.(type) {
	case *ast.CallExpr:
		return slices.Contains([]string{"len", "cap"}, builtin(k.info, parent)) && !canBe[*types.Map](k.info.TypeOf(m.expr))
	case *ast.RangeStmt:
		return isBlank(parent.Value) && parent.X == m.expr && is[*types.Slice](k.info.TypeOf(m.expr))
	case *ast.BinaryExpr:
		return k.info.Types[parent.X].IsNil() || k.info.Types[parent.Y].IsNil()
	}
	return false
}

// isRepeatable reports whether the calls in e, if any, can reach none of the iteration's variables.
func (k *kernel) isRepeatable(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		call, ok := n.(*ast.CallExpr)
		if !ok || k.info.Types[call.Fun].IsType() || builtin(k.info, call) != "" {
			continue
		}
		if slices.ContainsFunc(k.reads(call), k.leadsToIteration) {
			return false
		}
	}
	return true
}

// leadsToIteration reports whether code that is given m may reach the iteration's variables.
func (k *kernel) leadsToIteration(m mention) bool {
	root := k.trace(m.place).root
	return k.isPrivate(root) && (k.exposed[root] || !isPlainData(k.info.TypeOf(m.expr)))
}

// isPlainData reports whether nothing can be changed through a value of type t.
func isPlainData(t types.Type) bool {
	return always(t, func(t types.Type) bool {
		switch t := t.(type) {
		case *types.Basic:
			return t.Kind() != types.UnsafePointer
		case *types.Array:
			return isPlainData(t.Elem())
		case *types.Struct:
			return !slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return !isPlainData(v.Type()) })
		}
		return false
	})
}
