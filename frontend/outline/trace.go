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

func (k *kernel) traced(e ast.Expr) place { return k.trace(k.placeOf(e)) }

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
