package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A frame is the host code at hand, or a call that it makes of a function whose text is known.
type frame struct {
	extent  ast.Node // where its variables are declared
	results *types.Tuple
	caller  *frame
}

// An incarnation is a variable in a frame, or in none if it is declared outside the code.
type incarnation struct {
	*types.Var
	frame *frame
}

func (f *frame) incarnation(v *types.Var) incarnation { return incarnation{v, f.around(v.Pos())} }

// around is the latest of f and its callers whose text holds pos, or nil.
func (f *frame) around(pos token.Pos) *frame {
	for f != nil && !within(pos, f.extent) {
		f = f.caller
	}
	return f
}

// A callSite is a call that a frame makes.
type callSite struct {
	call   *ast.CallExpr
	caller *frame
}

// A callee is a function of the same package, or a func literal.
type callee struct {
	extent    ast.Node
	body      *ast.BlockStmt
	signature *types.Signature
}

// calleeOf is nil if the text does not show what code runs.
func (h *hostCode) calleeOf(call *ast.CallExpr) *callee {
	if literal := h.literalOf(call.Fun); literal != nil {
		return &callee{literal, literal.Body, h.info.TypeOf(literal).(*types.Signature)}
	}
	fn := typeutil.StaticCallee(h.info, call)
	if fn == nil || fn.Signature().Recv() != nil && h.methodOf(call) == nil {
		return nil
	}
	if decl := h.helpers[fn.Origin()]; decl != nil {
		return &callee{decl, decl.Body, fn.Origin().Signature()}
	}
	return nil
}

// methodOf is the selector by which call gives a method its receiver, or nil.
func (f *function) methodOf(call *ast.CallExpr) *ast.SelectorExpr {
	if x, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && f.info.Selections[x] != nil && f.info.Selections[x].Kind() == types.MethodVal {
		return x
	}
	return nil
}

func (e *effects) call(call *ast.CallExpr) {
	e.operands(call)
	switch c := e.calleeOf(call); {
	case e.info.Types[call.Fun].IsType():
		e.convert(call.Args[0], e.info.TypeOf(call))
	case builtin(e.info, call) != "":
		e.builtin(call)
	case c == nil:
		e.standard(call)
	case e.sharing[c.extent] && e.frame.caller == nil:
		e.launches = append(e.launches, call)
	case e.holdsKernel(c.extent):
		e.opaque = true
	default:
		e.follow(call, c)
	}
}

// operands notes what is evaluated before a call is made.
func (e *effects) operands(call *ast.CallExpr) {
	e.walk(call.Fun)
	for _, arg := range call.Args {
		e.walk(arg)
	}
}

func (e *effects) convert(x ast.Expr, to types.Type) {
	from := e.info.TypeOf(x)
	switch unsafePointer := types.Typ[types.UnsafePointer]; {
	case slices.Contains(slices.Concat(underlyingTypes(from), underlyingTypes(to)), types.Type(unsafePointer)) || isMixed(from):
		e.opaque = true
	case is[*types.Slice](from) && (isMixed(to) || is[*types.Array](to) || mayBe(to, types.IsString)):
		e.touchElements(x, reading)
	}
}

func (e *effects) builtin(call *ast.CallExpr) {
	if len(call.Args) == 1 && is[*types.Tuple](e.info.TypeOf(call.Args[0])) {
		e.opaque = true
		return
	}
	switch builtin(e.info, call) {
	case "append":
		if e.touchElements(call.Args[0], appending); call.Ellipsis.IsValid() {
			e.touchElements(call.Args[1], reading)
		}
	case "copy":
		e.touchElements(call.Args[1], reading)
		e.touchElements(call.Args[0], writing)
	case "clear", "delete":
		e.touchElements(call.Args[0], writing)
	case "close":
		e.opaque = true
	}
}

// receiver notes what it takes to bind a method to its receiver.
func (e *effects) receiver(x *ast.SelectorExpr) {
	f, t := e.frame, e.info.Selections[x].Obj().(*types.Func).Signature().Recv().Type()
	if e.addressed(x) != nil {
		e.lend(x.X)
	} else {
		e.locate(x.X)
	}
	if isTypeParam(e.info.TypeOf(x.X)) {
		e.opaque = true // it may be a pointer to a receiver that is copied
	} else if !is[*types.Pointer](t) && !types.IsInterface(t) {
		if v := holder(e.info, x.X); v == nil || e.isShared(v) || e.info.Selections[x].Indirect() {
			e.note(x.X, t, reading, func() routes { return e.receiverOf(x, f, true) })
		}
	}
}

// maxFrames is how many calls of one function are told apart.
const maxFrames = 8

// frameFor is the frame of a call. Calls share one if they are recursive, many, or of a
// literal, but only if the variables that the callee captures are the same incarnations.
func (e *effects) frameFor(c *callee) *frame {
	outer := e.frame.around(c.body.Pos())
	if outer != nil && outer.extent == c.extent {
		return outer
	}
	alike := slices.DeleteFunc(slices.Clone(e.frames[c.extent]), func(f *frame) bool { return f.caller.around(c.body.Pos()) != outer })
	if len(alike) == maxFrames || len(alike) > 0 && isFuncLit(c.extent) {
		return alike[0]
	}
	return &frame{extent: c.extent, results: c.signature.Results(), caller: e.frame}
}

// follow binds a callee's parameters, and walks its body.
func (e *effects) follow(call *ast.CallExpr, c *callee) {
	caller, earlier, f := e.frame, e.frames[c.extent], e.frameFor(c)
	e.called[callSite{call, caller}] = f
	bind := func(v *types.Var, value func() routes) {
		at := incarnation{v, f}
		e.declared[at], e.values[at] = true, append(e.values[at], value)
	}
	if receiver := c.signature.Recv(); receiver != nil {
		bind(receiver, func() routes { return e.receiverOf(e.methodOf(call), caller, false) })
	}
	params := c.signature.Params()
	for i := range params.Len() {
		switch {
		case c.signature.Variadic() && !call.Ellipsis.IsValid() && i == params.Len()-1:
			bind(params.At(i), e.nth(nil, 0, 0))
		case is[*types.Tuple](e.info.TypeOf(call.Args[0])):
			bind(params.At(i), e.nth(call.Args, 0, i))
		default:
			bind(params.At(i), e.nth(call.Args, len(call.Args), i))
		}
	}
	if slices.Contains(earlier, f) {
		return
	}
	for v := range f.results.Variables() {
		if e.declared[incarnation{v, f}] = true; v.Name() != "" { // the others get their values from returns
			bind(v, e.nth(nil, 0, 0))
		}
	}
	e.frames[c.extent], e.frame = append(earlier, f), f
	e.walk(c.body)
	e.frame = caller
}
