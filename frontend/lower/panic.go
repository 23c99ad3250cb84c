package lower

import (
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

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
	v = unboxed(v)
	failure := &ir.Failure{Kind: plan.Explicit}
	if kind, ok := runtimeError(v); ok {
		failure.Kind = kind
	} else if c, ok := v.(*ssa.Const); ok && types.Identical(c.Type(), types.Typ[types.String]) && c.Value.Kind() == constant.String {
		failure.Message = constant.StringVal(c.Value)
	} else {
		f.refuse(panicValue)
	}
	f.EmitAux(ir.Panic, ir.Void, failure, f.Long(0), f.Long(0))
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
