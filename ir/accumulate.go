package ir

import "github.com/gokernel/gokernel/runtime/plan"

// operatorOps has the operators that are one operation.
var operatorOps = map[plan.Operator]Op{
	plan.BinAdd: Add, plan.BinMul: Mul, plan.BinAnd: And, plan.BinOr: Or, plan.BinXor: Xor,
	plan.BinMin: MinS, plan.BinMax: MaxS, plan.BinMinUnsigned: MinU, plan.BinMaxUnsigned: MaxU,
	plan.BinFloatAdd: FAdd, plan.BinFloatMul: FMul,
}

// OperatorOp is the operation that an operator applies, or Invalid for the extremes of floats, which take several.
func OperatorOp(operator plan.Operator) Op { return operatorOps[operator] }

// Operator is that of an Accumulate, and NoOperator for any other value.
func (v *Value) Operator() plan.Operator {
	if v.Op != Accumulate {
		return plan.NoOperator
	}
	return plan.Operator(v.Int)
}

// HasTable reports whether v is an Accumulate whose term may wait in a table. The loop does not read its bins.
func (v *Value) HasTable() bool { return v.Op == Accumulate && len(v.Args) > 2 }

// IsNative reports whether back ends take an Accumulate of this operator and type.
// Their sum of F32s in Global memory may take subnormal numbers for zeros.
func IsNative(operator plan.Operator, t Type) bool {
	op := OperatorOp(operator)
	return op == FAdd || Words.Has(t) && op != Mul
}

// operatorTakes reports whether an operator is defined on a type.
func operatorTakes(operator plan.Operator, t Type) bool {
	return plan.NoOperator < operator && operator <= plan.LastOperator && t.IsFloat() == (operator >= plan.BinFloatAdd)
}
