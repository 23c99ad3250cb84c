package host

import (
	"reflect"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// constantName is the name of v if it is a constant of a plan's enumerations, and otherwise "".
func constantName(v reflect.Value) string {
	if !v.CanUint() {
		return ""
	}
	return constantNames[v.Interface()]
}

var constantNames = map[any]string{
	plan.Anything: "Anything", plan.Number: "Number", plan.InputOf: "InputOf",
	plan.Counter: "Counter", plan.Sum: "Sum", plan.Difference: "Difference",
	plan.Product: "Product", plan.Quotient: "Quotient", plan.Remainder: "Remainder",
	plan.ShiftRight: "ShiftRight", plan.BitAnd: "BitAnd", plan.Least: "Least",
	plan.Greatest: "Greatest", plan.Either: "Either", plan.AtMost: "AtMost",
	plan.AtLeast: "AtLeast", plan.Below: "Below", plan.Except: "Except",
	plan.AsSigned: "AsSigned", plan.AsUnsigned: "AsUnsigned", plan.Stepping: "Stepping",

	plan.HeapAddr: "HeapAddr", plan.StackBytes: "StackBytes",
	marshal.Interface: "Interface", marshal.FuncValue: "FuncValue", marshal.Map: "Map",

	plan.InputValue: "InputValue", plan.RegionAddr: "RegionAddr", plan.AxisStart: "AxisStart",
	plan.AxisStep: "AxisStep", plan.AxisCount: "AxisCount", plan.RangeLo: "RangeLo",
	plan.RangeHi: "RangeHi", plan.RangeWalk: "RangeWalk", plan.StatusAddr: "StatusAddr",
	plan.FrameAddr: "FrameAddr", plan.PartialsIn: "PartialsIn", plan.PartialsOut: "PartialsOut",
	plan.SpillAddr: "SpillAddr", plan.TotalsAddr: "TotalsAddr", plan.SpoolAddr: "SpoolAddr",
	plan.LedgerAddr: "LedgerAddr", plan.OutputAddr: "OutputAddr",

	plan.CapturedAddr: "CapturedAddr", plan.GlobalAddr: "GlobalAddr", plan.ConstantAddr: "ConstantAddr",
	plan.LoadBits: "LoadBits", plan.LoadPointer: "LoadPointer", plan.NonNil: "NonNil",

	plan.NotNegative: "NotNegative", plan.NotZero: "NotZero", plan.Aligned: "Aligned",

	plan.TableAt: "TableAt", plan.TableRows: "TableRows", plan.TableCopies: "TableCopies", plan.TableFirst: "TableFirst",

	plan.NoOperator: "NoOperator", plan.BinAdd: "BinAdd", plan.BinMul: "BinMul", plan.BinAnd: "BinAnd", plan.BinOr: "BinOr", plan.BinXor: "BinXor",
	plan.BinMin: "BinMin", plan.BinMax: "BinMax", plan.BinMinUnsigned: "BinMinUnsigned", plan.BinMaxUnsigned: "BinMaxUnsigned",
	plan.BinFloatAdd: "BinFloatAdd", plan.BinFloatMul: "BinFloatMul", plan.BinFloatMin: "BinFloatMin", plan.BinFloatMax: "BinFloatMax",
	plan.BinMathMin: "BinMathMin", plan.BinMathMax: "BinMathMax",
	plan.BinLess: "BinLess", plan.BinLessEqual: "BinLessEqual", plan.BinGreater: "BinGreater", plan.BinGreaterEqual: "BinGreaterEqual",

	plan.Explicit: "Explicit", plan.NilPointer: "NilPointer", plan.Divide: "Divide",
	plan.Overflow: "Overflow", plan.NegativeShift: "NegativeShift", plan.Index: "Index",
	plan.SliceLength: "SliceLength", plan.SliceCapacity: "SliceCapacity", plan.SliceOrder: "SliceOrder",
	plan.Slice3Length: "Slice3Length", plan.Slice3Capacity: "Slice3Capacity", plan.Slice3High: "Slice3High",
	plan.Slice3Low: "Slice3Low", plan.SliceToArray: "SliceToArray", plan.Value: "Value", plan.Leave: "Leave",
	plan.OutOfHeap: "OutOfHeap", plan.OutOfStack: "OutOfStack", plan.Unfit: "Unfit",

	marshal.Pointer: "Pointer", marshal.Slice: "Slice", marshal.String: "String",
	marshal.Opaque: "Opaque", marshal.Array: "Array",

	marshal.Follow: "Follow", marshal.Write: "Write", marshal.Spare: "Spare",
}
