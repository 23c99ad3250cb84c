package outline

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// A route is an expression that can be evaluated ahead of some host code, without
// any effect, to find memory which that code uses. A nil route is lost: the text does not tell.
type route struct {
	op   routeOp
	typ  types.Type
	base *route
	args []*route

	name     string      // of a field, operator or built-in function
	number   int64       // of a literal
	variable incarnation // of a variable or recurrence
}

type routeOp int

const (
	toVariable routeOp = iota // one declared outside the code
	toField
	toPointee
	toElement     // base[args[0]]
	toSomeElement // one between the least and the greatest of args, or any if there are none

	ofAddress
	ofSlice    // base[args[0]:args[1]:args[2]], with nil for those left out
	ofCapacity // some slice of base[:cap(base)]

	ofLiteral
	ofOperator // args[0] name args[1]
	ofBuiltin  // name(args[0])

	ofNew      // nil, or what the code itself makes or refers to that
	toNew      // a place in memory that the code makes, which no device has seen
	recurrence // the value of a variable, while that is being worked out
)

// routes are alternatives. For an integer, they enclose its value.
type routes []*route

var (
	lost     = routes{nil}
	newValue = routes{{op: ofNew}}
	newPlace = routes{{op: toNew}}
)

// maxRoutes is the most alternatives that a claim spells out.
const maxRoutes = 16

// then takes a step from each route.
func (rs routes) then(step func(*route) *route) routes {
	if len(rs) > maxRoutes || slices.Contains(rs, nil) {
		return lost
	}
	next := make(routes, len(rs))
	for i, r := range rs {
		next[i] = step(r)
	}
	return next
}

func (r *route) isNew() bool { return r.op == ofNew || r.op == toNew }

func (r *route) isElement() bool { return r.op == toElement || r.op == toSomeElement }

// isLoad reports whether r's value is that of a place.
func (r *route) isLoad() bool { return r.op <= toSomeElement }

// has reports whether r is made with one of these operations.
func (r *route) has(ops ...routeOp) bool {
	return r != nil && (slices.Contains(ops, r.op) || r.base.has(ops...) ||
		slices.ContainsFunc(r.args, func(arg *route) bool { return arg.has(ops...) }))
}

// isExact reports whether r has one value, which is known beforehand.
func (r *route) isExact() bool {
	return r != nil && !r.has(toSomeElement, ofCapacity, ofNew, toNew, recurrence)
}

func (r *route) root() *route {
	for r.base != nil {
		r = r.base
	}
	return r
}

// part is a place in r, or behind it.
func (r *route) part(step route) *route {
	if r.isNew() {
		return newPlace[0]
	}
	step.base = r
	return &step
}

func (r *route) field(f *types.Var) *route {
	return r.part(route{op: toField, typ: f.Type(), name: f.Name()})
}

func (r *route) pointee(t types.Type) *route {
	if r.op == ofAddress {
		return r.base
	}
	return r.part(route{op: toPointee, typ: t})
}

// element is that of a slice or array with one of these indexes, or with one between them.
func (r *route) element(t types.Type, indexes routes) *route {
	step := route{op: toSomeElement, typ: t}
	if r.op != ofCapacity && len(indexes) <= maxRoutes/2 && !slices.ContainsFunc(indexes, func(i *route) bool { return !i.isExact() }) {
		if step.args = indexes; len(indexes) == 1 && r.admits(indexes[0], 1) {
			step.op = toElement
		}
	}
	return r.part(step)
}

// admits reports whether the compiler lets room elements of r follow this index.
func (r *route) admits(index *route, room int64) bool {
	if index.op != ofLiteral || r.isNew() {
		return true
	}
	return index.number >= 0 && always(r.typ, func(t types.Type) bool {
		array, ok := t.(*types.Array)
		return !ok || index.number+room <= array.Len()
	})
}

func (r *route) address() *route {
	if r.isNew() {
		return newValue[0]
	}
	return &route{op: ofAddress, typ: types.NewPointer(r.typ), base: r}
}

// slice cuts a slice or array. A bound that is left out is nil.
func (r *route) slice(t types.Type, bounds [3]routes) *route {
	if r.isNew() || r.op == ofCapacity {
		return r.capacity()
	}
	cut := &route{op: ofSlice, typ: t, base: r, args: make([]*route, len(bounds))}
	var least int64
	for i, bound := range bounds {
		if bound == nil {
			continue
		}
		b := bound[0]
		if len(bound) > 1 || !b.isExact() || !r.admits(b, 0) || b.op == ofLiteral && b.number < least {
			if clear(cut.args); is[*types.Array](r.typ) {
				r = cut
			}
			return r.capacity()
		}
		cut.args[i], least = b, max(least, b.number)
	}
	return cut
}

func (r *route) capacity() *route {
	switch {
	case r.isNew():
		return newValue[0]
	case r.op == ofCapacity:
		return r
	}
	return &route{op: ofCapacity, typ: r.typ, base: r}
}

// literalRoute is lost for a constant that some machine's int cannot hold.
func literalRoute(value constant.Value) *route {
	n, exact := constant.Int64Val(constant.ToInt(value))
	if !exact || int64(int32(n)) != n {
		return nil
	}
	return &route{op: ofLiteral, typ: types.Typ[types.Int], number: n}
}

// calculate does arithmetic on ints. Sums and products are extreme where their operands are.
func calculate(xs routes, op token.Token, ys routes) (results routes) {
	monotone := op == token.ADD || op == token.SUB || op == token.MUL
	if n := len(xs) * len(ys); n > maxRoutes || !monotone && (n > 1 || op != token.QUO && op != token.REM) {
		return lost
	}
	for _, x := range xs {
		for _, y := range ys {
			results = append(results, x.operate(op, y))
		}
	}
	return results
}

// operate folds constants, so that their value can be checked before the compiler does.
func (r *route) operate(op token.Token, y *route) *route {
	switch {
	case !r.isExact() || !y.isExact():
		return nil
	case y.op == ofLiteral && y.number == 0 && (op == token.QUO || op == token.REM):
		return nil
	case r.op == ofLiteral && y.op == ofLiteral:
		if op == token.QUO {
			op = token.QUO_ASSIGN // which package constant takes for integer division
		}
		return literalRoute(constant.BinaryOp(constant.MakeInt64(r.number), op, constant.MakeInt64(y.number)))
	}
	return &route{op: ofOperator, typ: types.Typ[types.Int], name: op.String(), args: []*route{r, y}}
}
