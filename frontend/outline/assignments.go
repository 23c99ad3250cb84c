package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A mutation is an assignment to memory, which may change where a route leads.
type mutation struct {
	class    string
	typ      types.Type
	reslices bool // like x = x[1:] or x = append(x, v), which stay in x's array or move to a new one
}

// A class is the name of a field, or one of these. Words of different classes are different words.
const (
	anyClass      = ""
	elementClass  = "[]"
	variableClass = "var"
)

func (r *route) class() string {
	switch {
	case r.op == toVariable:
		return variableClass
	case r.isElement():
		return elementClass
	}
	return r.name
}

func (e *effects) classOf(place ast.Expr) string {
	if variable(e.info, place) != nil {
		return variableClass
	}
	switch place := ast.Unparen(place).(type) {
	case *ast.IndexExpr:
		return elementClass
	case *ast.SelectorExpr:
		return place.Sel.Name
	}
	return anyClass
}

// mayChange reports whether s may store to the word that r loads. What is assigned to a variable by its name is known otherwise.
func (s mutation) mayChange(r *route) bool {
	if kindsOf(s.typ)&kindsOf(r.typ) == 0 {
		return false
	}
	if r.op == toVariable {
		return s.class == anyClass
	}
	composite := is[*types.Struct](s.typ) || is[*types.Array](s.typ) || isOpen(s.typ) || isMixed(s.typ)
	return composite || s.class == anyClass || r.class() == anyClass || s.class == r.class()
}

func (e *effects) assignment(s *ast.AssignStmt) {
	for _, x := range s.Rhs {
		e.walk(x)
	}
	for i, target := range s.Lhs {
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			e.assign(s, target, e.nth(s.Rhs, len(s.Lhs), i))
		} else {
			e.assign(s, target, nil)
		}
	}
}

func (e *effects) declaration(spec *ast.ValueSpec) {
	for _, x := range spec.Values {
		e.walk(x)
	}
	for i, name := range spec.Names {
		e.declare(variable(e.info, name), e.nth(spec.Values, len(spec.Names), i))
	}
}

func (e *effects) returning(s *ast.ReturnStmt) {
	for _, x := range s.Results {
		e.walk(x)
	}
	for i := range e.frame.results.Len() {
		v := e.frame.results.At(i)
		if e.frame.caller == nil && e.isShared(v) {
			e.note(s, v.Type(), writing, func() routes { return routes{variableRoute(v)} })
		} else if e.frame.caller != nil && s.Results != nil {
			result := incarnation{v, e.frame}
			e.values[result] = append(e.values[result], e.nth(s.Results, e.frame.results.Len(), i))
		}
	}
}

// deferral notes that a callee may recover from a panic, and then returns zeros.
func (e *effects) deferral() {
	if e.frame.caller != nil {
		for v := range e.frame.results.Variables() {
			result := incarnation{v, e.frame}
			e.values[result] = append(e.values[result], e.nth(nil, 0, 0))
		}
	}
}

// nth is value i of the n that a list of expressions has. Without any, it is a zero value.
func (e *effects) nth(list []ast.Expr, n, i int) func() routes {
	f := e.frame
	return func() routes {
		if len(list) == 0 {
			return newValue
		}
		if len(list) == n {
			return e.routes(list[i], f)
		}
		if call, ok := ast.Unparen(list[0]).(*ast.CallExpr); ok {
			return e.result(call, i, f)
		}
		return lost
	}
}

// declare notes the first value of a variable.
func (e *effects) declare(v *types.Var, value func() routes) {
	if v != nil {
		e.declared[e.frame.incarnation(v)] = true
		e.define(v, value)
	}
}

// define notes a value of a variable. A nil value is unknown.
func (e *effects) define(v *types.Var, value func() routes) {
	if value == nil {
		value = func() routes { return lost }
	}
	if v != nil {
		at := e.frame.incarnation(v)
		e.values[at] = append(e.values[at], value)
	}
}

// assign notes that the statement s gives target a value.
func (e *effects) assign(s ast.Node, target ast.Expr, value func() routes) {
	if isBlank(ast.Unparen(target)) {
		return
	}
	e.touch(target, writing)
	if s == e.last {
		return
	}
	v, whole := holder(e.info, target), variable(e.info, target) != nil
	own := v != nil && e.frame.incarnation(v).frame != nil
	switch {
	case whole && v.Pos() == target.Pos():
		e.declare(v, value)
	case whole:
		e.define(v, value)
	case own:
		e.define(v, nil)
	}
	if !own && (whole && e.isShared(v) || !whole && e.info.Types[target].Addressable()) {
		e.stores = append(e.stores, mutation{e.classOf(target), e.info.TypeOf(target), e.reslices(s, target)})
	}
}

// reslices reports whether s gives target a slice of itself, or appends to it.
func (e *effects) reslices(s ast.Node, target ast.Expr) bool {
	assign, ok := s.(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != len(assign.Rhs) || e.runsCode(target) {
		return false
	}
	for x := assign.Rhs[slices.Index(assign.Lhs, target)]; types.ExprString(x) != types.ExprString(target); {
		call, isCall := x.(*ast.CallExpr)
		if cut, ok := x.(*ast.SliceExpr); ok {
			x = cut.X
		} else if isCall && builtin(e.info, call) == "append" {
			x = call.Args[0]
		} else {
			return false
		}
	}
	return true
}

// enclose notes that unknown code, if there is any, may call a func literal and so change what that captures.
func (e *effects) enclose(literal *ast.FuncLit) {
	for v := range e.exposedIn(literal) {
		e.define(v, func() routes {
			if e.opaque {
				return lost
			}
			return nil
		})
	}
}

// lend notes that the address of x is taken. If x is in one of the code's own variables, that may now get any value.
func (e *effects) lend(x ast.Expr) {
	e.locate(x)
	if v := holder(e.info, x); v != nil && e.frame.incarnation(v).frame != nil {
		e.define(v, nil)
	}
}
