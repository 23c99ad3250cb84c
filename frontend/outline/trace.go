package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// trace follows a place that starts at a variable of the iteration back to where that
// variable's one value comes from: a subslice, an element of a range, a copy of a struct.
func (k *kernel) trace(p place) place {
	if p.root == nil || !k.isPrivate(p.root) || !k.isSteady(p.root) {
		return p
	}
	origin, steps := k.rangedElement(p.root), p.steps
	switch definition := ast.Unparen(k.definitions[p.root]).(type) {
	case nil:
	case *ast.SliceExpr:
		if origin = k.placeOf(definition.X); is[*types.Array](k.info.TypeOf(definition.X)) {
			origin = origin.then(address)
		}
		if definition.Low != nil && len(steps) > 1 {
			steps = slices.Concat([]step{indirect, steps[1].shifted(definition.Low)}, steps[2:])
		}
	default:
		origin = k.placeOf(definition)
	}
	if origin.root == nil {
		return p
	}
	for _, s := range steps {
		origin = origin.then(s)
	}
	return k.trace(origin)
}

// shifted is the step to the same element of a subslice that starts at low.
func (s step) shifted(low ast.Expr) step {
	if s.index == nil {
		return step{index: low, counted: s.counted}
	}
	return step{index: &ast.BinaryExpr{X: low, Op: token.ADD, Y: s.index}, counted: s.counted}
}

// rangedElement is the element of which a range makes v a copy, or the zero place.
func (k *kernel) rangedElement(v *types.Var) place {
	loop, ok := k.loopOf(v).(*ast.RangeStmt)
	if !ok || loop.Value == nil || variable(k.info, loop.Value) != v {
		return place{}
	}
	operand, element := loop.X, step{}
	if i := slices.IndexFunc(k.axes, func(a *axis) bool { return a.loop == loop }); i >= 0 {
		element.counted = k.axes[i]
	} else if variable(k.info, loop.Key) != nil {
		element.index = loop.Key
	}
	if part, ok := ast.Unparen(operand).(*ast.SliceExpr); ok {
		if operand = part.X; part.Low != nil {
			element = element.shifted(part.Low)
		}
	}
	p := k.placeOf(operand)
	if t := k.info.TypeOf(operand); p.root == nil || is[*types.Signature](t) {
		return place{}
	} else if !is[*types.Array](t) {
		p = p.then(indirect)
	}
	return p.then(element)
}

// loopOf is the loop, the kernel's own or one inside it, whose header declares v, or nil.
func (k *kernel) loopOf(v *types.Var) ast.Stmt {
	for n := range ast.Preorder(k.outermost().loop) {
		switch n := n.(type) {
		case *ast.RangeStmt:
			if n.Pos() <= v.Pos() && v.Pos() < n.X.Pos() {
				return n
			}
		case *ast.ForStmt:
			if n.Init != nil && within(v.Pos(), n.Init) {
				return n
			}
		}
	}
	return nil
}

// mayMeet reports whether p and other start alike, and nothing tells them apart as far as both go.
func (k *kernel) mayMeet(p, other place) bool {
	for i := range min(len(p.steps), len(other.steps)) {
		a, b := p.steps[i], other.steps[i]
		if a.key != b.key && k.isLiteral(a) && k.isLiteral(b) {
			return false
		}
	}
	return p.root == other.root
}

// isLiteral reports whether s goes to a field, or to an element with a constant index.
func (k *kernel) isLiteral(s step) bool { return s.isField() || s.key != "" && k.isConstant(s.index) }

func (s step) isField() bool { return s.key != "" && s.key[0] == '.' }

// isLookedUp reports whether every value of the iteration's variable v leads to memory that outlives the
// loop, and is found by data: by a walk such as n = n.left, by a choice among elements, or by a call.
func (k *kernel) isLookedUp(v *types.Var) bool {
	values := k.valuesOf(v)
	own := func(value ast.Expr) bool { return k.follows(value, k.outermost().counter) || k.ownership(k.traced(value)) == owned }
	return !k.exposed[v] && slices.ContainsFunc(values, func(value ast.Expr) bool { return !own(value) }) &&
		!slices.ContainsFunc(values, func(value ast.Expr) bool {
			if call, ok := ast.Unparen(value).(*ast.CallExpr); ok { // if it allocates, nothing reads the result
				return builtin(k.info, call) != "" || !k.isRepeatable(call) || !k.isOnlyUpdated(v)
			}
			p := k.traced(value)
			return p.root != v && !k.isShared(p)
		})
}

func (k *kernel) traced(e ast.Expr) place { return k.trace(k.placeOf(e)) }

// valuesOf is all that the loop assigns to v, other than nil.
func (k *kernel) valuesOf(v *types.Var) (values []ast.Expr) {
	for n := range ast.Preorder(k.body) {
		var names, given []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			names, given = n.Lhs, n.Rhs
		case *ast.RangeStmt:
			names, given = []ast.Expr{n.Key, n.Value}, []ast.Expr{n.X}
		case *ast.ValueSpec:
			for _, name := range n.Names {
				names, given = append(names, name), n.Values
			}
		}
		for i, name := range names {
			if variable(k.info, name) == v && len(given) > 0 {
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
		return slices.Contains([]string{"len", "cap"}, builtin(k.info, parent)) && !is[*types.Map](k.info.TypeOf(m.expr))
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
		for _, m := range k.reads(call) {
			p := k.trace(m.place)
			if k.isPrivate(p.root) && (k.exposed[p.root] || !isPlainData(k.info.TypeOf(m.expr))) {
				return false
			}
		}
	}
	return true
}

// isPlainData reports whether nothing can be changed through a value of type t.
func isPlainData(t types.Type) bool {
	switch t := core(t).(type) {
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	case *types.Array:
		return isPlainData(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return !isPlainData(v.Type()) })
	}
	return false
}
