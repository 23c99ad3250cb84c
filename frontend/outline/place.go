package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// A place is where an expression's value lies, however that is spelt: a
// variable, and the steps from it. The zero place is one that is not known.
type place struct {
	root  *types.Var
	steps []step
}

// A step goes to a field or an element, through a pointer, or to an address.
type step struct {
	key     string   // equal for steps that certainly go the same way; "" if they differ between iterations
	index   ast.Expr // for an element
	counted *axis    // for the element that an axis ranges over
}

var (
	indirect = step{key: "*"}
	address  = step{key: "&"}
)

func (p place) then(s step) place {
	if s == indirect && p.isAddress() {
		return place{p.root, p.steps[:len(p.steps)-1]}
	}
	return place{p.root, append(slices.Clip(p.steps), s)}
}

func (p place) isAddress() bool { return len(p.steps) > 0 && p.steps[len(p.steps)-1] == address }

// isFixed reports whether all iterations take the same steps.
func (p place) isFixed() bool {
	return !slices.ContainsFunc(p.steps, func(s step) bool { return s.key == "" })
}

// contains reports whether the way to other certainly leads through p, or ends there.
func (p place) contains(other place) bool {
	return p.root != nil && p.root == other.root && p.isFixed() && len(p.steps) <= len(other.steps) &&
		slices.EqualFunc(p.steps, other.steps[:len(p.steps)], func(a, b step) bool { return a.key == b.key })
}

// holds reports whether other is certainly p or a part of it.
func (p place) holds(other place) bool {
	return p.contains(other) && !slices.Contains(other.steps[len(p.steps):], indirect)
}

func (p place) is(other place) bool { return len(p.steps) == len(other.steps) && p.contains(other) }

// endsLike reports whether the last steps let two numbers be one. A variable, an element and each field are told apart.
func (p place) endsLike(other place) bool {
	if len(p.steps) < len(other.steps) {
		return other.endsLike(p)
	}
	if len(p.steps) == 0 {
		return p.root == other.root
	}
	last := p.steps[len(p.steps)-1]
	if len(other.steps) == 0 {
		return last == indirect
	}
	otherLast := other.steps[len(other.steps)-1]
	return last == indirect || otherLast == indirect || last.isLike(otherLast)
}

// placeOf sees through the pointers and slices that an iteration takes and does not change.
func (k *kernel) placeOf(e ast.Expr) place {
	if v := variable(k.info, e); v != nil {
		if definition := k.aliased(v); definition != nil {
			if p := k.placeOf(definition); p.root != nil {
				return p
			}
		}
		return place{root: v}
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return k.placeOf(e.X).then(indirect)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return k.placeOf(e.X).then(address)
		}
	case *ast.SelectorExpr:
		if selection := k.info.Selections[e]; selection != nil && selection.Kind() == types.FieldVal {
			p, t := k.placeOf(e.X), selection.Recv()
			for _, i := range selection.Index() {
				if is[*types.Pointer](t) {
					p, t = p.then(indirect), pointee(t)
				}
				p, t = p.then(step{key: "." + strconv.Itoa(i)}), core(t).(*types.Struct).Field(i).Type()
			}
			return p
		}
	case *ast.IndexExpr:
		p, t := k.placeOf(e.X), k.info.TypeOf(e.X)
		if p.root == nil {
			break
		}
		if !is[*types.Array](t) {
			p = p.then(indirect)
		}
		element := step{index: e.Index}
		if !is[*types.Map](t) && k.isInvariant(e.Index) && !k.runsCode(e.Index) && !k.hasAssignedPart(e.Index) {
			element.key = "[" + k.tokens(ast.Unparen(e.Index))
			if value := k.info.Types[e.Index].Value; value != nil {
				element.key = "[" + value.ExactString()
			}
		}
		return p.then(element)
	}
	return place{}
}

// aliased is the one value of a pointer, slice or map that is declared in the loop, or nil.
func (k *kernel) aliased(v *types.Var) ast.Expr {
	if (isPointerOrSlice(v.Type()) || is[*types.Map](v.Type())) && k.isSteady(v) {
		return k.definitions[v]
	}
	return nil
}

// isShared reports whether p is reached from a variable that outlives the loop.
func (k *kernel) isShared(p place) bool { return p.root != nil && !k.isPrivate(p.root) }

// follows reports whether e is computed from counter by operations that can keep its values apart.
func (k *kernel) follows(e ast.Expr, counter *types.Var) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v := variable(k.info, e)
		return v != nil && (v == counter || k.follows(k.definitions[v], counter))
	case *ast.UnaryExpr:
		return k.follows(e.X, counter)
	case *ast.CallExpr:
		if k.info.Types[e.Fun].IsType() || builtin(k.info, e) == "" { // the passes see what a function makes of it
			return slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return k.follows(arg, counter) })
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.ADD, token.SUB, token.MUL, token.XOR, token.OR, token.SHL:
			return k.follows(e.X, counter) || k.follows(e.Y, counter)
		}
	}
	return false
}

// A mention is an expression that names a place, and is not merely on the way to another.
type mention struct {
	expr   ast.Expr
	place  place
	parent ast.Node // nil for the root of the search
}

// reads lists the places that n names, whether it loads or stores them.
func (k *kernel) reads(root ast.Node) []mention {
	var all []mention
	passed := map[ast.Expr]bool{}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		e, ok := n.(ast.Expr)
		if !ok {
			return true
		}
		if id, ok := e.(*ast.Ident); k.isConstant(e) || ok && (k.info.Uses[id] == nil || isSelected(id, stack)) {
			return false
		}
		if p := k.placeOf(e); p.root != nil {
			passed[operandOf(e)] = true
			if !passed[e] {
				m := mention{expr: e, place: p}
				if len(stack) > 0 {
					m.parent = stack[len(stack)-1]
				}
				all = append(all, m)
			}
		}
		return true
	})
	return all
}

// operandOf is the expression from which e takes its last step, or nil.
func operandOf(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return e.X
	case *ast.StarExpr:
		return e.X
	case *ast.UnaryExpr:
		return e.X
	case *ast.SelectorExpr:
		return e.X
	case *ast.IndexExpr:
		return e.X
	}
	return nil
}
