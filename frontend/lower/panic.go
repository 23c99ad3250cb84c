package lower

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

type panicState struct {
	exit        *ir.Layout // of the loop's exit record
	defers      bool       // the loop reaches a defer statement
	recovers    bool       // the loop reaches a recover
	constants   []constantPanic
	dispatchers map[*ssa.Function]*ir.Func
	takesOffer  map[*ir.Func]bool // has all the functions that are no wrappers
	openOffers  []*ir.Func        // the thunks that offer a panic to an unknown function
	unguarded   []*ir.Func        // the thunks of deferred calls that guardMessages has not seen
}

// put sets an entry in a map that may be nil.
func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}

// check panics, with the operands x and y, unless cond holds.
func (f *function) check(failure *ir.Failure, cond, x, y *ir.Value) {
	f.EmitAux(ir.Check, ir.Void, failure, cond, x, y)
}

// require is check for a kind of panic that has no operands.
func (f *function) require(kind plan.Failure, cond *ir.Value) {
	f.check(&ir.Failure{Kind: kind}, cond, f.Long(0), f.Long(0))
}

// panicWith translates panic(v).
func (f *function) panicWith(v ssa.Value) {
	if kind, ok := runtimeError(unboxed(v)); ok {
		f.fail(&ir.Failure{Kind: kind}, f.Long(0))
		return
	}
	text := constantText(v)
	if text == nil {
		f.throw(f.panicOperand(v))
		return
	}
	f.fail(&ir.Failure{Kind: plan.Explicit, Message: constant.StringVal(text.Value)}, f.Long(0))
	f.panics.constants = append(f.panics.constants, constantPanic{f, f.Block.End(), text})
}

// constantText is the constant of type string that the interface value v holds, or nil.
func constantText(v ssa.Value) *ssa.Const {
	if c, ok := unboxed(v).(*ssa.Const); ok && types.Identical(types.Default(c.Type()), types.Typ[types.String]) {
		return c
	}
	return nil
}

// throw panics with the interface value x.
func (f *function) throw(x value) { f.failWith(plan.Value, f.callRuntime("throw", x...)[0]) }

// leaveLoop translates the call by which a probe returns or breaks from the loop, with its exit record.
func (f *function) leaveLoop(call *ssa.Call) {
	record := call.Call.Args[0]
	f.panics.exit = f.Layout(elemOf(record.Type()))
	f.store(f.threadField("deferState", "exit"), record.Type(), f.value(record))
	// The call does not end its block, so what follows needs a way in.
	leave, rest := f.out.NewBlock(), f.out.NewBlock()
	f.Branch(f.out.Bool(true), leave, rest)
	f.Block = leave
	f.failWith(plan.Leave, f.scalar(record))
	f.Block = rest
}

// threadField is the address of a field in the thread's state.
func (f *function) threadField(path ...string) address {
	at, t := address{ptr: f.Emit(ir.Thread, ir.Ptr)}, f.libraryType("thread")
	for _, name := range path {
		members := f.members(t)
		m := members[slices.IndexFunc(members, func(m member) bool { return m.Name() == name })]
		at, t = f.member(at, m), m.Type()
	}
	return at
}

// failWith ends the block with a failure whose operand is the address of an object.
func (f *function) failWith(kind plan.Failure, object *ir.Value) {
	f.fail(&ir.Failure{Kind: kind}, f.Emit(ir.Bitcast, ir.I64, object))
}

func (f *function) fail(failure *ir.Failure, x *ir.Value) {
	f.EmitAux(ir.Panic, ir.Void, failure, x, f.Long(0))
}

// finishPanics runs each time that all which a loop has reached so far is translated. It reports whether it translated more.
func (l *Lowerer) finishPanics() bool {
	if !l.panics.recovers {
		return false
	}
	constants := l.panics.constants
	l.panics.constants = nil
	for _, c := range constants {
		c.giveValue()
	}
	return l.closeOffers() || len(constants) > 0
}

// A constantPanic is a panic("constant"). The host knows the text, so a device needs it only to recover it.
type constantPanic struct {
	f    *function
	end  *ir.Value
	text *ssa.Const
}

// giveValue puts a panic with a value just before c.
func (c constantPanic) giveValue() {
	f, b := c.f, c.end.Block
	f.Block, f.Pos, b.Values = b, c.end.Pos, b.Values[:len(b.Values)-1]
	f.callRuntime("panicText", f.value(c.text)...)
	f.Block.Append(c.end)
}

// runtimeErrors are the variables by which math/bits panics as the runtime does.
var runtimeErrors = map[string]plan.Failure{
	"math/bits.divideError":   plan.Divide,
	"math/bits.overflowError": plan.Overflow,
}

// runtimeError reports whether v is loaded from one of the runtimeErrors.
func runtimeError(v ssa.Value) (kind plan.Failure, ok bool) {
	if g, isGlobal := loadOf(v).(*ssa.Global); isGlobal {
		kind, ok = runtimeErrors[g.String()]
	}
	return kind, ok
}

// unboxed is v before its conversion to an interface type, if it had one.
func unboxed(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.MakeInterface:
		return v.X
	case *ssa.ChangeInterface:
		return v.X
	}
	return v
}
