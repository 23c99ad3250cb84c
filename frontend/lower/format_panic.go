package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/typename"
	"github.com/gokernel/gokernel/ir"
)

// In panic(fmt.Sprintf(...)) a kernel hands the format and the operands to the
// host, which can format anything and needs no code on the device. But deferred
// calls may change what the operands point to, or recover the value. So in a
// loop that has any, the device formats whatever it can. A message that is left
// to the host makes the call unfit if it meets a deferred call and has such operands.

// A panicMessage is a thunk that makes the value of such a panic. It gets its body when the rest of the loop is known.
type panicMessage struct {
	thunk *function
	request
}

// messageOf is the call of package fmt that gives v, the operand of a panic, or nil.
func messageOf(v ssa.Value) *ssa.Call {
	call, ok := unboxed(v).(*ssa.Call)
	if !ok || call == v || len(users(call)) > 1 {
		return nil
	}
	if m, ok := formatterOf(&call.Call); !ok || m.to != toString && m.to != toError {
		return nil
	}
	return call
}

// panicOperand is the value of panic(v).
func (f *function) panicOperand(v ssa.Value) value {
	call := messageOf(v)
	if call == nil {
		return f.value(v)
	}
	m, _ := formatterOf(&call.Call)
	r := f.requestOf(m, &call.Call)
	params, args := []types.Type{stringType}, []value{r.format}
	for _, x := range r.operands {
		params, args = append(params, x.typ), append(args, x.value)
	}
	if r.spread != nil {
		params, args = append(params, types.NewSlice(anyType)), append(args, r.spread)
	}

	results := []types.Type{anyType}
	thunk, received := f.declareThunk(f.out.Name+"$message", params, results)
	r.format = received[0]
	for i := range r.operands {
		r.operands[i].value = received[1+i]
	}
	if r.spread != nil {
		r.spread = received[1]
	}
	f.format.messages = append(f.format.messages, panicMessage{thunk, r})
	return f.callTyped(thunk.out, results, args...)[0]
}

// finishFormats gives the panicMessages their bodies, and reports whether there were any.
func (l *Lowerer) finishFormats() bool {
	messages := l.format.messages
	l.format.messages = nil
	for _, m := range messages {
		f := m.thunk
		f.Block = f.out.NewBlock()
		if l.panics.defers && m.whyNot(true) == "" {
			f.Return(f.boxed(operand{either[types.Type](m.to == toError, errorType, stringType), f.newPrinter().run(m.request)})...)
		} else {
			l.format.borrows = l.format.borrows || m.spread != nil || slices.ContainsFunc(m.operands, func(x operand) bool { return canChange(x.typ) })
			f.Return(f.callLibrary("runtime", "Message", f.stringConstant(m.name), m.format, f.packed(m.request))...)
		}
	}
	return len(messages) > 0
}

// guardMessages has each deferred call start by checking the panic that makes it, and reports whether any lacked that.
func (l *Lowerer) guardMessages() bool {
	thunks := l.panics.unguarded
	if !l.format.borrows || len(thunks) == 0 {
		return false
	}
	l.panics.unguarded = nil
	for _, thunk := range thunks {
		guard := thunk.NewValue(ir.Call, ir.Tuple, thunk.Params[panickingParam])
		guard.Aux, guard.Pos = l.libraryFunc("runtime", "guardMessage"), thunk.Entry().End().Pos
		thunk.Entry().Insert(0, guard)
	}
	return true
}

// canChange reports whether a t may lead to a variable. What errors.New and fmt.Errorf make has its text for good.
func canChange(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		return !slices.Contains([]string{"errors.errorString", "fmt.wrapError", "fmt.wrapErrors"}, typename.Of(u.Elem()))
	case *types.Array:
		return canChange(u.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(v *types.Var) bool { return canChange(v.Type()) })
	}
	return !isBasic(t)
}

// operandCanChange is canChange for the dynamic type of the call's operand.
func (f *function) operandCanChange(call *ssa.Call) value {
	return f.byType(perType{
		name: "can change", over: anyType, results: []types.Type{boolType},
		each: func(f *function, t types.Type, _ value, _ []value) []value {
			return []value{{f.out.Bool(t != nil && canChange(t))}}
		},
	}, f.value(call.Call.Args[0]))[0]
}

// packed is the operands of r as a []any.
func (f *function) packed(r request) value {
	if r.spread != nil {
		return r.spread
	}
	n := int64(len(r.operands))
	if n == 0 {
		return f.zero(types.NewSlice(anyType))
	}
	array := f.temporary(types.NewArray(anyType, n))
	for k, x := range r.operands {
		f.store(f.element(array, anyType, f.Long(int64(k))), anyType, f.boxed(x))
	}
	return value{array.ptr, f.Long(n), f.Long(n)}
}

// isInPanic reports whether call is somewhere in the argument of one of fn's panics.
func isInPanic(fn *ssa.Function, call *ssa.Call) bool {
	statement, ok := statementAt(fn.Syntax(), call.Pos()).(*ast.ExprStmt)
	if !ok {
		return false
	}
	outer, ok := ast.Unparen(statement.X).(*ast.CallExpr)
	for p := range instructions[*ssa.Panic](fn) {
		if ok && p.Pos() == outer.Lparen {
			return true
		}
	}
	return false
}
