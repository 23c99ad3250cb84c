package outline

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
)

var zero, one = routes{literalRoute(constant.MakeInt64(0))}, routes{literalRoute(constant.MakeInt64(1))}

func variableRoute(v *types.Var) *route {
	return &route{op: toVariable, typ: v.Type(), variable: incarnation{Var: v}}
}

// places is where x lies. Memory that no device can hold counts as new.
func (e *effects) places(x ast.Expr, f *frame) routes { return e.find(x, f, true) }

// routes is where the value of x comes from.
func (e *effects) routes(x ast.Expr, f *frame) routes { return e.find(x, f, false) }

// steady is the values of the pointer, slice or integer x, whenever the code evaluates it.
func (e *effects) steady(x ast.Expr, f *frame) routes { return e.routes(x, f).then(e.load) }

// load is lost if the code may change r's value.
func (e *effects) load(r *route) *route {
	switch v := r.variable.Var; {
	case r.op == toNew:
		return nil
	case !r.isLoad() || r.op == toVariable && !e.isShared(v) && (!e.opaque || !e.exposed[v]):
		return r
	case e.opaque:
		return nil
	}
	loaded := r
	for _, s := range e.stores {
		if s.mayChange(r) {
			if !s.reslices || !is[*types.Slice](r.typ) {
				return nil
			}
			loaded = r.capacity()
		}
	}
	return loaded
}

func (e *effects) find(x ast.Expr, f *frame, asPlace bool) routes {
	x = ast.Unparen(x)
	if v := variable(e.info, x); v != nil {
		if at := f.incarnation(v); !asPlace {
			return e.valuesOf(at)
		} else if at.frame == nil && e.isShared(v) {
			return routes{variableRoute(v)}
		}
		return newPlace
	}
	if tv := e.info.Types[x]; asPlace && !tv.Addressable() {
		return newPlace
	} else if tv.Value != nil {
		return routes{literalRoute(tv.Value)}
	} else if tv.IsNil() {
		return newValue
	}
	switch x := x.(type) {
	case *ast.StarExpr:
		return e.through(e.routes(x.X, f), e.info.TypeOf(x))
	case *ast.SelectorExpr:
		if s := e.info.Selections[x]; s != nil && s.Kind() == types.FieldVal {
			found, _ := e.selected(x.X, s.Index(), f, asPlace)
			return found
		}
	case *ast.IndexExpr:
		return e.elements(x.X, f, e.steady(x.Index, f), asPlace)
	case *ast.SliceExpr:
		return e.sliced(x, f)
	case *ast.UnaryExpr:
		if e.addressed(x) != nil {
			return e.places(x.X, f).then((*route).address)
		}
	case *ast.BinaryExpr:
		if isInt(e.info.TypeOf(x)) {
			return calculate(e.steady(x.X, f), x.Op, e.steady(x.Y, f))
		}
	case *ast.CompositeLit:
		return newValue
	case *ast.CallExpr:
		return e.result(x, 0, f)
	}
	return lost
}

// through is what some pointers point to.
func (e *effects) through(pointers routes, t types.Type) routes {
	return pointers.then(e.load).then(func(r *route) *route { return r.pointee(t) })
}

// selected follows a path of fields from x.
func (e *effects) selected(x ast.Expr, path []int, f *frame, asPlace bool) (routes, types.Type) {
	t := e.info.TypeOf(x)
	var fields []*types.Var
	for holder := t; len(fields) < len(path); holder = fields[len(fields)-1].Type() {
		asPlace = asPlace && !is[*types.Pointer](holder)
		fields = append(fields, core(pointee(holder)).(*types.Struct).Field(path[len(fields)]))
	}
	found := e.find(x, f, asPlace)
	for _, field := range fields {
		if is[*types.Pointer](t) {
			found = e.through(found, pointee(t))
		}
		t, found = field.Type(), found.then(func(r *route) *route {
			if !r.isNew() && !field.Exported() && field.Pkg() != e.pkg.Types {
				return nil
			}
			return r.field(field)
		})
	}
	return found, t
}

// receiverOf is the receiver that x gives its method. If that is not a pointer, it may be asked for as a place.
func (e *effects) receiverOf(x *ast.SelectorExpr, f *frame, asPlace bool) routes {
	s := e.info.Selections[x]
	path, byPointer := s.Index()[:len(s.Index())-1], is[*types.Pointer](s.Obj().(*types.Func).Signature().Recv().Type())
	found, t := e.selected(x.X, path, f, false)
	switch {
	case is[*types.Pointer](t) && !byPointer:
		return e.through(found, pointee(t))
	case !is[*types.Pointer](t) && (byPointer || asPlace):
		if found, _ = e.selected(x.X, path, f, true); byPointer {
			return found.then((*route).address)
		}
	}
	return found
}

// sequences is the slices or arrays that indexing x leads into.
func (e *effects) sequences(x ast.Expr, f *frame, asPlace bool) routes {
	t, found := e.info.TypeOf(x), lost
	switch core(t).(type) {
	case *types.Array:
		found = e.find(x, f, asPlace)
	case *types.Pointer:
		found = e.through(e.routes(x, f), pointee(t))
	case *types.Slice:
		found = e.steady(x, f)
	}
	return found.then(func(r *route) *route {
		typed := *r // a generic helper may have known less of its type
		typed.typ = pointee(t)
		return &typed
	})
}

// elements is those of x with these indexes, or all of them if there are none.
func (e *effects) elements(x ast.Expr, f *frame, indexes routes, asPlace bool) routes {
	return e.sequences(x, f, asPlace).then(func(r *route) *route { return r.element(elementOf(pointee(e.info.TypeOf(x))), indexes) })
}

func (e *effects) sliced(x *ast.SliceExpr, f *frame) routes {
	var bounds [3]routes
	for i, bound := range []ast.Expr{x.Low, x.High, x.Max} {
		if bound != nil {
			bounds[i] = e.steady(bound, f)
		}
	}
	return e.sequences(x.X, f, true).then(func(r *route) *route { return r.slice(e.info.TypeOf(x), bounds) })
}

// result is that of a call with index i.
func (e *effects) result(call *ast.CallExpr, i int, f *frame) routes {
	if callee := e.called[callSite{call, f}]; callee != nil {
		return e.valuesOf(incarnation{callee.results.At(i), callee})
	}
	name := builtin(e.info, call)
	if e.info.Types[call.Fun].IsType() {
		switch from, to := e.info.TypeOf(call.Args[0]), e.info.TypeOf(call); {
		case types.Identical(core(from), core(to)) && !canBe[*types.Basic](to), e.info.Types[call.Args[0]].IsNil():
			return e.routes(call.Args[0], f)
		case isInteger(from) && isInt(to):
			name = "int"
		}
	}
	switch {
	case name == "make" || name == "new" || fullName(e.info, call) == "slices.Clone":
		return newValue
	case name == "append":
		return e.steady(call.Args[0], f).then((*route).capacity)
	case name == "int" || name == "len" && is[*types.Slice](e.info.TypeOf(call.Args[0])):
		return e.steady(call.Args[0], f).then(func(r *route) *route {
			if r.op == ofLiteral {
				return r
			}
			return &route{op: ofBuiltin, typ: types.Typ[types.Int], name: name, args: []*route{r}}
		})
	}
	return lost
}

// valuesOf is all that a variable may hold while the code runs. One of the code's own is lost unless its first value was seen.
func (e *effects) valuesOf(v incarnation) routes {
	if e.fuel--; e.fuel < 0 || v.frame != nil && !e.declared[v] {
		return lost
	}
	if slices.Contains(e.pending, v) {
		return routes{{op: recurrence, typ: v.Type(), variable: v}}
	}
	e.pending = append(e.pending, v)
	defer func() { e.pending = e.pending[:len(e.pending)-1] }()
	if counter := e.counters[v]; counter != nil && len(e.values[v]) == 2 { // its start and its step, and nothing else
		return counter()
	}
	var all routes
	if v.frame == nil {
		all = routes{variableRoute(v.Var)}
	}
	for _, value := range e.values[v] {
		all = append(all, value()...)
	}
	return e.unwind(all, v)
}

// unwind rids v's values of those that derive from v itself. Slicing and appending keep it within the capacity of the others.
func (e *effects) unwind(values routes, v incarnation) (others routes) {
	resliced := false
	for _, r := range values {
		from := r
		for from != nil && (from.op == ofSlice || from.op == ofCapacity) {
			from = from.base
		}
		switch {
		case from != nil && from.op == recurrence && from.variable == v:
			resliced = resliced || from != r
		case r == nil || r.root().op == recurrence && r.root().variable == v:
			return lost
		default:
			others = append(others, r)
		}
	}
	if others == nil {
		return lost
	}
	if resliced {
		return others.then(e.load).then((*route).capacity)
	}
	return others
}
