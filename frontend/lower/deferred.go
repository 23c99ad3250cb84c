package lower

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A defer statement saves the operands of its call in a record, and a thunk
// later makes the call from them. If no defer statement of a function can run
// twice, each record is a variable of the wrapper. Otherwise they form a list
// in the heap, and a dispatcher finds each one's thunk.

// The parameters of the thunk of a deferred call.
const (
	statementParam  = iota // for the dispatcher
	recordParam            // where the operands are
	panickingParam         // whether it is a panic that makes the call
	mayRecoverParam        // of the function that deferred it
)

var thunkParams = []types.Type{intType, types.NewPointer(byteType), boolType, boolType}

// A deferredCall is one that needs no list. Its values are loans.
type deferredCall struct {
	thunk     *ir.Func
	armed     *ir.Value   // whether the defer statement has run
	record    *ir.Value   // holds the operands
	variables []*ir.Value // the operands that are loans themselves, and so further parameters of the thunk
}

// deferCall translates a defer statement.
func (f *function) deferCall(d *ssa.Defer) {
	f.panics.defers = true
	if d.Call.IsInvoke() { // a nil func panics only when it is called
		f.require(plan.NilPointer, f.with(ir.Ne, f.value(d.Call.Value)[0], 0))
	}
	inPlace := f.defers != nil && f.defers.list == nil
	thunk := f.deferredThunk(d)
	f.panics.unguarded = append(f.panics.unguarded, thunk.out)
	call := deferredCall{thunk: thunk.out}
	if inPlace {
		call.variables = f.passLoans(thunk)
	}
	operands := f.usedBy(thunk)
	t := f.recordType(operands)
	f.loadOperands(thunk, t, operands)

	var record address
	if inPlace {
		record = f.borrow(t, "deferred")
		call.record, call.armed = record.ptr, f.borrow(boolType, "armed").ptr
		f.store(address{ptr: call.armed}, boolType, value{f.out.Bool(true)})
		f.defers.calls = append(f.defers.calls, call)
	} else {
		record = f.local(t, "deferred")
		dispatch := f.deferDispatcher(deferrer(f.source)).Dispatch
		statement := int64(len(dispatch.Cases) + 1)
		dispatch.Cases = append(dispatch.Cases, ir.Case{Number: statement, Func: thunk.out})
		f.callRuntime("pushDeferred", f.scalar(loadOf(d.DeferStack)), record.ptr, f.Long(statement))
	}
	for i, m := range f.members(t)[1:] {
		f.store(f.member(record, m), m.Type(), f.values[operands[i]])
	}
}

// deferredThunk translates the call of d in a function of its own, which for
// now uses the values of f. Hooks look through their operands, so only the
// translation tells which values the call needs. The entry is left empty, to load them.
func (f *function) deferredThunk(d *ssa.Defer) *function {
	thunk, _ := f.declareThunk(f.out.Name+"$deferred", thunkParams, nil)
	thunk.source, thunk.name, thunk.hidden, thunk.Pos = f.source, f.name, f.hidden, f.Pos
	thunk.out.Runtime = f.out.Runtime
	thunk.values, thunk.tuples = f.values, f.tuples
	thunk.out.NewBlock()
	thunk.Block = thunk.out.NewBlock()

	panicking := thunk.out.Params[panickingParam]
	switch builtin, _ := d.Call.Value.(*ssa.Builtin); {
	case builtin == nil:
		thunk.checkDeferredFunc(&d.Call)
		thunk.offerPanic(&d.Call, panicking)
	case builtin.Name() == "panic":
		thunk.throw(thunk.value(d.Call.Args[0]))
		return thunk
	case builtin.Name() == "recover": // as if the function called it, unless that is itself panicking
		thunk.mayRecover = thunk.Op(ir.And, thunk.out.Params[mayRecoverParam], thunk.Op(ir.Not, panicking))
	}
	// go/ssa does not let its clients make a whole instruction, so this one starts as a copy.
	call := *deferStackCall(deferrer(f.source))
	call.Call, *call.Referrers() = d.Call, nil
	if thunk.call(&call); !thunk.hasEnded() {
		thunk.Return()
	}
	return thunk
}

// checkDeferredFunc panics if call is of a nil func.
func (f *function) checkDeferredFunc(call *ssa.CallCommon) {
	if callee, _ := f.callee(call); callee == nil && !call.IsInvoke() {
		statement := f.Pos
		f.moveTo(exitPos(deferrer(f.source)))
		f.require(plan.NilPointer, f.with(ir.Ne, f.scalar(call.Value), 0))
		f.Pos = statement
	}
}

// exitPos is where gc makes fn's deferred calls: at its closing brace if they
// are on a list, and otherwise at each return, of which this is the last.
func exitPos(fn *ssa.Function) (last token.Pos) {
	brace := fn.Syntax().End() - 1
	if needsList(fn) {
		return brace
	}
	for ret := range instructions[*ssa.Return](fn) {
		if ret.Block() != fn.Recover {
			last = max(last, cmp.Or(ret.Pos(), brace))
		}
	}
	return last
}

// passLoans makes parameters of the loans that thunk uses, and lists them.
func (f *function) passLoans(thunk *function) (passed []*ir.Value) {
	for _, loan := range f.defers.loans {
		if uses(thunk.out, loan.param) {
			replace(thunk.out, loan.param, thunk.out.NewParam(ir.Ptr, loan.param.Name))
			passed = append(passed, loan.param)
		}
	}
	return passed
}

// usedBy lists values of f that have, among them, all the leaves that thunk takes from f.
func (f *function) usedBy(thunk *function) (operands []ssa.Value) {
	wanted := map[*ir.Value]bool{}
	for v := range thunk.out.Values() {
		for i, arg := range v.Args {
			if arg.Op == ir.Const {
				v.Args[i] = thunk.out.Const(arg.Type, arg.Int)
			} else {
				wanted[arg] = true
			}
		}
	}
	for _, v := range localValues(f.source) {
		if slices.ContainsFunc(f.values[v], func(leaf *ir.Value) bool { return wanted[leaf] }) {
			operands = append(operands, v)
			for _, leaf := range f.values[v] {
				delete(wanted, leaf)
			}
		}
	}
	return operands
}

func (l *Lowerer) recordType(operands []ssa.Value) types.Type {
	fields := []*types.Var{types.NewField(token.NoPos, nil, "deferred", l.libraryType("deferred"), false)}
	for i, v := range operands {
		fields = append(fields, types.NewField(token.NoPos, nil, fmt.Sprint("operand", i), v.Type(), false))
	}
	return types.NewStruct(fields, nil)
}

// loadOperands makes thunk take the operands from its record, a t.
func (f *function) loadOperands(thunk *function, t types.Type, operands []ssa.Value) {
	thunk.Block = thunk.out.Entry()
	for i, m := range f.members(t)[1:] {
		at := thunk.member(address{ptr: thunk.out.Params[recordParam]}, m)
		saved := value{at.ptr}
		if !f.isLarge(m.Type()) {
			saved = thunk.load(at, m.Type())
		}
		for k, leaf := range f.values[operands[i]] {
			replace(thunk.out, leaf, saved[k])
		}
	}
	thunk.Jump(thunk.out.Blocks[1])
}

// deferDispatcher is the thunk for any call on fn's list. It gains cases as the defer statements are translated.
func (l *Lowerer) deferDispatcher(fn *ssa.Function) *ir.Func {
	if l.panics.dispatchers[fn] == nil {
		name := fn.RelString(packageOf(fn)) + "$deferred"
		dispatcher, _ := l.declareThunk(name, thunkParams, nil)
		dispatcher.out.Dispatch = &ir.Dispatch{Default: l.thunk(name, thunkParams, nil, func(*function, []value) []value { return nil })}
		put(&l.panics.dispatchers, fn, dispatcher.out)
	}
	return l.panics.dispatchers[fn]
}

// deferrer is the function at whose end the calls that fn defers are made.
func deferrer(fn *ssa.Function) *ssa.Function {
	for isLoopBody(fn) {
		fn = fn.Parent()
	}
	return fn
}

// isLoopBody reports whether go/ssa made fn from the body of a range over a func.
func isLoopBody(fn *ssa.Function) bool { return fn.Parent() != nil && fn.Synthetic != "" }

// localValues lists the values that fn defines.
func localValues(fn *ssa.Function) (all []ssa.Value) {
	for _, v := range fn.Params {
		all = append(all, v)
	}
	for _, v := range fn.FreeVars {
		all = append(all, v)
	}
	return slices.AppendSeq(all, instructions[ssa.Value](fn))
}

func uses(fn *ir.Func, operand *ir.Value) bool {
	for v := range fn.Values() {
		if slices.Contains(v.Args, operand) {
			return true
		}
	}
	return false
}

// replace changes the uses in fn of old, which belongs to another function.
func replace(fn *ir.Func, old, with *ir.Value) {
	for v := range fn.Values() {
		for i, arg := range v.Args {
			if arg == old {
				v.Args[i] = with
			}
		}
	}
}
