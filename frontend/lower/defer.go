package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// A function that defers is translated in parts. Its body has its statements,
// and stops where the deferred calls would start. Its wrapper, which is what
// others call, tries the body, tries the deferred calls, and then either goes
// on panicking or returns the results. The variables that they need outlive
// the body, so the wrapper lends them to it.

// A deferring is what the wrapper of a function must know of its body.
type deferring struct {
	loans []loan
	list  *ir.Value      // the loan that holds the latest deferred call; nil if they are made in place
	calls []deferredCall // those made in place, in the order in which they can be deferred
}

// A loan is a cleared variable of the wrapper, whose address is a parameter of the body.
type loan struct {
	typ   types.Type
	param *ir.Value
}

// bodyWithDefers gives f its blocks.
func (f *function) bodyWithDefers() {
	f.Block = f.out.NewBlock()
	f.enter()
	if f.source.Recover == nil {
		f.body()
		return
	}
	body := f.declare(f.source)
	body.out.Name, body.out.Results = f.out.Name+"$body", nil
	body.Block, body.mayRecover = body.out.NewBlock(), body.out.NewParam(ir.Bool, "mayRecover")
	body.borrowVariables()
	body.body()
	f.wrap(body)
}

// runDefers ends the body of a function that defers.
func (f *function) runDefers() {
	if f.defers != nil {
		f.Return()
	}
}

func (f *function) borrow(t types.Type, name string) address {
	param := f.out.NewParam(ir.Ptr, name)
	f.defers.loans = append(f.defers.loans, loan{t, param})
	return address{ptr: param}
}

// borrowVariables leaves the result variables to the wrapper, and either the
// list of deferred calls or, if none is needed, the variables that those calls name.
func (f *function) borrowVariables() {
	f.defers = &deferring{}
	variables := resultVariables(f.source)
	if list := deferList(f.source); needsList(f.source) {
		f.defers.list = f.borrow(f.deferredPointer(), "deferred").ptr
		f.values[list] = value{f.defers.list}
	} else {
		variables = append(variables, deferredVariables(f.source)...)
	}
	for _, v := range variables {
		if f.values[v] == nil {
			f.values[v] = value{f.borrow(elemOf(v.Type()), nameOf(v)).ptr}
		}
	}
}

// isBorrowed reports whether instr would make a variable that the wrapper has made.
func (f *function) isBorrowed(instr ssa.Instruction) bool {
	v, ok := instr.(*ssa.Alloc)
	return ok && f.values[v] != nil
}

// wrap makes f the wrapper of body.
func (f *function) wrap(body *function) {
	args := append(slices.Clone(f.out.Params), f.mayRecover)
	for _, loan := range body.defers.loans {
		at := f.local(loan.typ, loan.param.Name)
		f.clear(at, loan.typ)
		args = append(args, at.ptr)
	}
	lent := func(param *ir.Value) *ir.Value { return args[param.Int] }

	state := f.temporary(f.libraryType("unwinding")).ptr
	f.callRuntime("startUnwinding", f.try(state, body.out, args)...)
	run := func(thunk *ir.Func, statement, record *ir.Value, variables []*ir.Value) {
		args := value{statement, record, f.callRuntime("beforeDeferred", state)[0], f.mayRecover}
		for _, param := range variables {
			args = append(args, lent(param))
		}
		f.callRuntime("afterDeferred", f.try(state, thunk, args)...)
	}
	for _, call := range slices.Backward(body.defers.calls) {
		f.when(f.load(address{ptr: lent(call.armed)}, boolType)[0], func() {
			run(call.thunk, f.Long(0), lent(call.record), call.variables)
		})
	}
	if body.defers.list != nil {
		list := address{ptr: lent(body.defers.list)}
		f.while(func() *ir.Value { return f.with(ir.Ne, f.load(list, f.deferredPointer())[0], 0) }, func() {
			latest := f.callRuntime("popDeferred", list.ptr)
			run(f.deferDispatcher(f.source), latest[1], latest[0], nil)
		})
	}

	failure := f.callRuntime("endUnwinding", state)
	raise, done := f.out.NewBlock(), f.out.NewBlock()
	f.Branch(f.with(ir.Ne, failure[0], 0), raise, done)
	f.Block = raise
	f.Emit(ir.Raise, ir.Void, failure...)
	f.Block = done
	for _, v := range resultVariables(f.source) {
		f.values[v] = value{lent(body.scalar(v))}
	}
	for _, instr := range f.source.Recover.Instrs {
		f.instruction(instr)
	}
}

// try calls callee, and returns the state of the unwinding followed by the call's outcome.
func (f *function) try(state *ir.Value, callee *ir.Func, args value) value {
	outcome := f.EmitAux(ir.Try, ir.Tuple, callee, args...)
	return value{state, f.Extract(outcome, ir.I64, 0), f.Extract(outcome, ir.I64, 1), f.Extract(outcome, ir.I64, 2)}
}

func (l *Lowerer) libraryType(name string) types.Type {
	return l.cfg.Library["runtime"].Type(name).Type()
}

func (l *Lowerer) deferredPointer() types.Type { return types.NewPointer(l.libraryType("deferred")) }

// resultVariables lists the variables, named or not, that hold the results of fn, which defers.
func resultVariables(fn *ssa.Function) (variables []*ssa.Alloc) {
	for _, instr := range fn.Recover.Instrs {
		if v, ok := loadOf(instr).(*ssa.Alloc); ok {
			variables = append(variables, v)
		}
	}
	return variables
}

// deferList is the variable in which go/ssa keeps the deferred calls of fn.
func deferList(fn *ssa.Function) *ssa.Alloc {
	return users(deferStackCall(fn))[0].(*ssa.Store).Addr.(*ssa.Alloc)
}

// deferStackCall is the call with which go/ssa starts a function that has a body in the source.
func deferStackCall(fn *ssa.Function) *ssa.Call {
	for call := range instructions[*ssa.Call](fn) {
		if isBuiltin(&call.Call, "ssa:deferstack") {
			return call
		}
	}
	return nil
}

// needsList reports whether one of fn's defer statements can run twice, or is in the body of a range over a func.
func needsList(fn *ssa.Function) bool {
	for d := range instructions[*ssa.Defer](fn) {
		if repeats(d.Block()) {
			return true
		}
	}
	return deferList(fn).Heap
}

// deferredVariables lists the variables whose addresses fn's deferred calls take, and of which each call of fn has one.
func deferredVariables(fn *ssa.Function) (variables []*ssa.Alloc) {
	for d := range instructions[*ssa.Defer](fn) {
		operands := d.Call.Args
		if closure, ok := d.Call.Value.(*ssa.MakeClosure); ok {
			operands = slices.Concat(operands, closure.Bindings)
		}
		for _, operand := range operands {
			if v, ok := operand.(*ssa.Alloc); ok && !repeats(v.Block()) {
				variables = append(variables, v)
			}
		}
	}
	return variables
}

// repeats reports whether control can come back to b.
func repeats(b *ssa.BasicBlock) bool {
	seen := map[*ssa.BasicBlock]bool{}
	var leadsBack func(*ssa.BasicBlock) bool
	leadsBack = func(from *ssa.BasicBlock) bool {
		if from == b || seen[from] {
			return from == b
		}
		seen[from] = true
		return slices.ContainsFunc(from.Succs, leadsBack)
	}
	return slices.ContainsFunc(b.Succs, leadsBack)
}
