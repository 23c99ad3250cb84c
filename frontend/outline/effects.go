package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// effects gathers what some host code, which runs no kernel loop, may do to
// memory. It ignores the order of things, so routes are asked for only when it has seen all.
type effects struct {
	*hostCode
	frame  *frame
	frames map[ast.Node][]*frame // of each callee
	called map[callSite]*frame
	last   ast.Node          // a statement whose own assignments come after all else
	skip   map[ast.Node]bool // what is not part of the code

	accesses []access
	opaque   bool            // it runs unknown code, or synchronises with other goroutines
	launches []*ast.CallExpr // its calls of closures with kernel loops, which claim for themselves
	named    []*types.Var    // the variables for private memory that it mentions

	declared map[incarnation]bool            // the variables to which it gives their first value
	values   map[incarnation][]func() routes // what it assigns to variables
	counters map[incarnation]func() routes   // the first and last values of loop counters
	stores   []mutation

	pending []incarnation // the variables whose values are being worked out
	fuel    int           // how many more may be, for the access at hand
}

// An access is loads or stores of a type, at places yet to be worked out.
type access struct {
	places  func() routes
	typ     types.Type
	use     hostUse
	private bool // the places may be in private memory
}

// A hostUse is the name of the method of runtime.Host that claims it.
type hostUse string

const (
	reading     hostUse = "Reads"
	writing     hostUse = "Writes"
	overwriting hostUse = "Overwrites"
	appending   hostUse = "Appends"
)

// newEffects is for code whose own variables are those declared in extent.
func (h *hostCode) newEffects(extent ast.Node, results *types.Tuple) *effects {
	return &effects{
		hostCode: h, frame: &frame{extent: extent, results: results},
		frames: map[ast.Node][]*frame{}, called: map[callSite]*frame{}, skip: map[ast.Node]bool{},
		declared: map[incarnation]bool{}, values: map[incarnation][]func() routes{}, counters: map[incarnation]func() routes{},
	}
}

func (e *effects) walk(root ast.Node) {
	if root != nil {
		ast.Inspect(root, e.visit)
	}
}

func (e *effects) visit(n ast.Node) (descend bool) {
	if x, ok := n.(ast.Expr); e.skip[n] || ok && (e.isConstant(x) || e.info.Types[x].IsType()) {
		return false
	}
	switch n := n.(type) {
	case *ast.GoStmt, *ast.SendStmt, *ast.SelectStmt:
		e.opaque = true
		return true
	case *ast.ForStmt:
		e.count(n)
		return true
	case *ast.RangeStmt:
		e.rangeOver(n)
		e.walk(n.Body)
	case *ast.AssignStmt:
		e.assignment(n)
	case *ast.IncDecStmt:
		e.assign(n, n.X, nil)
	case *ast.ValueSpec:
		e.declaration(n)
	case *ast.ReturnStmt:
		e.returning(n)
	case *ast.CallExpr:
		e.call(n)
	case *ast.UnaryExpr:
		if e.opaque = e.opaque || n.Op == token.ARROW; n.Op != token.AND {
			return true
		}
		e.lend(n.X)
	case *ast.SliceExpr:
		if e.opaque = e.opaque || isMixed(e.info.TypeOf(n.X)); e.addressed(n) == nil {
			return true
		}
		e.lend(n.X)
		for _, bound := range present(n.Low, n.High, n.Max) {
			e.walk(bound)
		}
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		e.touch(n.(ast.Expr), reading)
	case *ast.DeferStmt:
		e.deferral()
		return true
	case *ast.FuncLit: // the rest counts where it is called
		e.enclose(n)
	default:
		return true
	}
	return false
}

// touch notes a use of the place x.
func (e *effects) touch(x ast.Expr, use hostUse) {
	e.locate(x)
	if v, f := holder(e.info, x), e.frame; v == nil && e.info.Types[x].Addressable() || v != nil && e.isShared(v) {
		e.note(x, e.info.TypeOf(x), use, func() routes { return e.places(x, f) })
	} else if element, ok := ast.Unparen(x).(*ast.IndexExpr); ok && is[*types.Map](e.info.TypeOf(element.X)) {
		e.touchElements(element.X, use)
	}
}

// touchElements notes a use of the elements of x: a slice, a map, or a pointer to an array.
func (e *effects) touchElements(x ast.Expr, use hostUse) {
	f, t := e.frame, e.info.TypeOf(x)
	if is[*types.Map](t) { // a device may have a copy, but never a newer one
		e.note(x, t, use, func() routes { return lost })
	}
	if e.opaque = e.opaque || isMixed(t); !is[*types.Slice](t) && !is[*types.Pointer](t) {
		return
	}
	e.note(x, elementOf(t), use, func() routes { return e.elements(x, f, nil, true) })
	if use != reading {
		e.stores = append(e.stores, mutation{class: elementClass, typ: elementOf(t)})
	}
}

// note records an access that is made by way of x.
func (e *effects) note(x ast.Node, t types.Type, use hostUse, places func() routes) {
	if use == reading && kindsOf(t)&numberKinds == 0 {
		return
	}
	a := access{places: places, typ: t, use: use}
	for _, obj := range e.mentions(x) {
		v, _ := obj.(*types.Var)
		a.private = a.private || e.private[v]
	}
	e.accesses = append(e.accesses, a)
}

// locate notes what it takes to find x, short of loading it.
func (e *effects) locate(x ast.Expr) {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		if v := variable(e.info, x); e.private[v] && e.frame.incarnation(v).frame == nil && !slices.Contains(e.named, v) {
			e.named = append(e.named, v)
		}
	case *ast.StarExpr:
		e.walk(x.X)
	case *ast.IndexExpr:
		e.opaque = e.opaque || isMixed(e.info.TypeOf(x.X))
		if e.walk(x.Index); is[*types.Array](e.info.TypeOf(x.X)) {
			e.locate(x.X)
		} else {
			e.walk(x.X)
		}
	case *ast.SelectorExpr:
		switch selection := e.info.Selections[x]; {
		case selection == nil: // a name in another package
		case selection.Kind() == types.FieldVal:
			e.locate(x.X)
		case selection.Kind() == types.MethodVal:
			e.receiver(x)
		}
	default:
		e.walk(x)
	}
}

// rangeOver notes what the header of a range statement does, in all its iterations.
func (e *effects) rangeOver(s *ast.RangeStmt) {
	f, t := e.frame, e.info.TypeOf(s.X)
	e.rangeOperand(s)
	var value func() routes
	if !isBlank(s.Value) && (is[*types.Slice](t) || is[*types.Array](pointee(t))) {
		e.touchElements(s.X, reading)
		value = func() routes { return e.elements(s.X, f, nil, false) }
	}
	if s.Tok == token.DEFINE && !isBlank(s.Key) && isInteger(t) && isInt(e.info.TypeOf(s.Key)) && !e.mayBeEndless(&axis{loop: s, body: s.Body}, s.X) {
		e.declare(variable(e.info, s.Key), func() routes { return slices.Concat(zero, calculate(e.steady(s.X, f), token.SUB, one)) })
	} else {
		e.assign(s, s.Key, nil)
	}
	e.assign(s, s.Value, value)
}

// rangeOperand notes what a range statement does before its first iteration.
func (e *effects) rangeOperand(s *ast.RangeStmt) {
	t := e.info.TypeOf(s.X)
	e.opaque = e.opaque || is[*types.Signature](t) || is[*types.Chan](t) || isMixed(t)
	if is[*types.Array](t) && isBlank(s.Value) {
		e.locate(s.X)
	} else {
		e.walk(s.X)
	}
}

// count notes the values that the counter of a three-clause loop stays between, if it has one.
func (e *effects) count(loop *ast.ForStmt) {
	f, a := e.frame, &axis{loop: loop, body: loop.Body}
	if e.readClauses(a, loop) != nil || a.start == nil || a.offset != nil || a.step != nil || !isInt(a.typ) ||
		!within(a.counter.Pos(), loop) || e.checkCounter(a) != nil {
		return
	}
	if a.test == token.NEQ || a.down != (a.test == token.GTR || a.test == token.GEQ) || e.mayBeEndless(a, a.bound) {
		return
	}
	e.counters[f.incarnation(a.counter)] = func() routes {
		last := e.steady(a.bound, f)
		switch a.test {
		case token.LSS:
			last = calculate(last, token.SUB, one)
		case token.GTR:
			last = calculate(last, token.ADD, one)
		}
		return slices.Concat(e.steady(a.start, f), last)
	}
}

// mayBeEndless reports whether a loop ends by itself, so that its bound may be math.MaxInt, at which indexes would wrap.
func (e *effects) mayBeEndless(a *axis, bound ast.Expr) bool {
	call, isCall := ast.Unparen(bound).(*ast.CallExpr)
	return (!isCall || builtin(e.info, call) != "len") && e.jumpsOutOf(a) != nil
}

func isInt(t types.Type) bool { return types.Identical(t, types.Typ[types.Int]) }
