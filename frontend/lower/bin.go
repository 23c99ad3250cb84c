package lower

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// binPrefix, an operator and an underscore start the name of a function by which a probe updates a histogram.
const binPrefix = "gokernelBin"

const wideBins = "its histogram has bins that a device cannot update in one step, such as strings or products of complex numbers; " +
	"keep a number in each bin, or take that statement out of the loop"

var binOperators = map[string]struct{ signed, unsigned, float plan.Operator }{
	"Add":     {plan.BinAdd, plan.BinAdd, plan.BinFloatAdd},
	"Mul":     {plan.BinMul, plan.BinMul, plan.BinFloatMul},
	"And":     {signed: plan.BinAnd, unsigned: plan.BinAnd},
	"Or":      {signed: plan.BinOr, unsigned: plan.BinOr},
	"Xor":     {signed: plan.BinXor, unsigned: plan.BinXor},
	"Min":     {plan.BinMin, plan.BinMinUnsigned, plan.BinFloatMin},
	"Max":     {plan.BinMax, plan.BinMaxUnsigned, plan.BinFloatMax},
	"MathMin": {float: plan.BinMathMin},
	"MathMax": {float: plan.BinMathMax},

	"Less":         {plan.BinMin, plan.BinMinUnsigned, plan.BinLess},
	"LessEqual":    {plan.BinMin, plan.BinMinUnsigned, plan.BinLessEqual},
	"Greater":      {plan.BinMax, plan.BinMaxUnsigned, plan.BinGreater},
	"GreaterEqual": {plan.BinMax, plan.BinMaxUnsigned, plan.BinGreaterEqual},
}

// updateBin translates a call of such a function, with a bin's address and a term.
func (f *function) updateBin(call *ssa.Call, name string) {
	verb, _, _ := strings.Cut(strings.TrimPrefix(name, binPrefix), "_")
	if verb == "Sign" {
		f.checkSign(f.scalar(call.Call.Args[0]))
		return
	}
	p, term := call.Call.Args[0], call.Call.Args[1]
	t := elemOf(p.Type())
	operator := binOperator(verb, t)
	if operator == plan.NoOperator {
		f.refuseResults(nil, wideBins)
		return
	}
	bin := f.dereference(binAddress(p))
	for i, w := range f.leaves(t) {
		x := f.value(term)[i]
		if w.typ == ir.Bool {
			x = f.Op(ir.Select, x, f.out.Const(ir.I8, 1), f.out.Const(ir.I8, 0))
		}
		f.EmitAux(ir.Accumulate, ir.Void, f.ref(w, bin.field), f.Offset(bin.ptr, w.offset), x).Int = int64(operator)
	}
}

// checkSign gives the loop up if a term is -0, which may tie with 0.
func (f *function) checkSign(term *ir.Value) {
	if term.Type.IsFloat() {
		bits := f.Emit(ir.Bitcast, ir.IntOfSize(term.Type.Size()), term)
		f.check(&ir.Failure{Kind: plan.Unfit, Message: plan.NegativeZero}, f.with(ir.Ne, bits, -1<<(term.Type.Bits()-1)), f.Long(0), f.Long(0))
	}
}

// binAddress sees through the variable in which a probe holds a bin's address, to the expression that names the field.
func binAddress(p ssa.Value) ssa.Value {
	if variable, ok := loadOf(p).(*ssa.Alloc); ok && isAssignedAtOnce(variable) {
		if stores, _ := storesTo(variable); len(stores) == 1 {
			return stores[0].Val
		}
	}
	return p
}

// binOperator is the one that applies to each leaf of a t, if there is one.
func binOperator(verb string, t types.Type) plan.Operator {
	switch operators := binOperators[verb]; {
	case is(t, types.IsFloat), is(t, types.IsComplex) && verb == "Add":
		return operators.float
	case is(t, types.IsUnsigned|types.IsBoolean):
		return operators.unsigned
	case is(t, types.IsInteger):
		return operators.signed
	}
	return plan.NoOperator
}
