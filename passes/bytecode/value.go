package bytecode

import (
	"fmt"

	"github.com/gokernel/gokernel/internal/arith"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/check/trace"
)

// value translates one that is neither a phi nor a terminator.
func (f *function) value(v *ir.Value) {
	if f.Watched[v] {
		f.do(trace.Touch, f.of(v.Args[0]), f.access(v, v.Moved().Size()))
		if whole := f.Wholes[v]; whole != nil {
			f.do(trace.Touch, f.of(whole), f.access(v, ir.Ptr.Size()))
		}
	}
	if v.Op == ir.Turn && f.Inner && v.Args[2].IsConst(1) {
		f.do(trace.Turn)
	}
	if f.live[v] {
		f.registers[v] = f.result(v)
	}
}

func (f *function) result(v *ir.Value) register {
	switch v.Op {
	case ir.Input:
		index := v.Source().Param.Index
		if v.Type == ir.Ptr {
			return f.seed(trace.Region, int64(f.RegionOf[index]))
		}
		return f.resized(f.seed(trace.Input, int64(index)), v.Type)
	case ir.Thread:
		return f.seed(trace.State, 0)
	case ir.Local:
		at := f.out.LocalBytes
		f.out.LocalBytes += arith.RoundUp(max(v.Var().Layout.Size, 1), 8)
		return f.do(trace.Local, int32(at))
	case ir.Alloc:
		return f.do(trace.Allocate, f.of(v.Args[0]))
	case ir.Append:
		return f.do(trace.Allocate, f.do(trace.Multiply, f.of(v.Args[0]), f.number(f.ElemBytes[v.Int])))
	case ir.Load:
		return f.emit(trace.Load, v.Type, f.of(v.Args[0]))
	case ir.Store:
		return f.emit(trace.Store, v.Moved(), f.of(v.Args[0]), f.of(v.Args[1]))
	case ir.Call, ir.Try:
		return f.call(v)
	case ir.Extract:
		return f.of(v.Args[0]) + int32(v.Int)
	case ir.Check:
		f.check(f.of(v.Args[0]), f.status(v), v.Args[1:])
		return 0
	case ir.Together, ir.Unseen:
		return f.number(0)
	case ir.Claim:
		return f.claim(f.of(v.Args[0]))
	}
	if v.Op.Is(ir.Atomic) {
		return f.atomic(v)
	}
	var args [3]register
	for n, a := range v.Args {
		args[n] = f.of(a)
	}
	return f.arithmetic(v.Op, v.Type, v.Args[0].Type, args[0], args[1], args[2])
}

func (f *function) claim(count register) register {
	next := f.variable()
	strand := f.do(trace.Move, next)
	ended := f.do(trace.LessEqual, count, strand)
	f.do(trace.Set, next, f.do(trace.Select, ended, f.number(0), f.do(trace.Add, strand, f.number(1))))
	if f.Inner {
		f.do(trace.Join, ended)
	}
	return strand
}

// atomicUpdates gives the operation by which an atomic one combines the word with its operand.
var atomicUpdates = map[ir.Op]ir.Op{ir.AtomicMinU: ir.MinU, ir.AtomicAdd: ir.Add, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or}

func (f *function) atomic(v *ir.Value) register {
	address := f.of(v.Args[0])
	old := f.emit(trace.Load, v.Type, address)
	if f.acquires[v] {
		f.do(trace.Acquire, address)
	}
	if v.Op == ir.AtomicLoad {
		return old
	}
	word := f.of(v.Args[len(v.Args)-1])
	if update, ok := atomicUpdates[v.Op]; ok {
		word = f.arithmetic(update, v.Type, v.Type, old, word, 0)
	} else if v.Op == ir.AtomicCAS {
		word = f.do(trace.Select, f.do(trace.Equal, old, f.of(v.Args[1])), word, old)
	}
	f.emit(trace.Store, v.Type, address, word)
	if len(f.acquires) > 0 && f.Orders(v) {
		f.do(trace.Release, address)
	}
	return old
}

// The operations that have an instruction, by how it takes their operands.
var (
	signExtended = map[ir.Op]trace.Op{
		ir.Select: trace.Select, ir.Trunc: trace.Move, ir.Offset: trace.Add, ir.Distance: trace.Subtract,
		ir.Add: trace.Add, ir.Sub: trace.Subtract, ir.Mul: trace.Multiply, ir.DivS: trace.Divide, ir.RemS: trace.Remainder,
		ir.And: trace.And, ir.Or: trace.Or, ir.Xor: trace.Xor, ir.Shl: trace.ShiftLeft, ir.ShrS: trace.ShiftRight,
		ir.SToF: trace.IntToFloat, ir.FMA: trace.FusedMultiplyAdd,
		ir.FAdd: trace.FloatAdd, ir.FSub: trace.FloatSubtract, ir.FMul: trace.FloatMultiply, ir.FDiv: trace.FloatDivide, ir.FSqrt: trace.SquareRoot,
		ir.FFloor: trace.Floor, ir.FCeil: trace.Ceiling, ir.FTrunc: trace.Truncate, ir.FRoundEven: trace.RoundToEven,
	}
	zeroExtended = map[ir.Op]trace.Op{
		ir.DivU: trace.DivideUnsigned, ir.RemU: trace.RemainderUnsigned, ir.ShrU: trace.ShiftRightUnsigned,
		ir.PopCount: trace.OnesCount, ir.UToF: trace.UintToFloat,
	}
	comparisons = map[ir.Op]trace.Op{ // sign-extending keeps the unsigned order too
		ir.Eq: trace.Equal, ir.Ne: trace.NotEqual, ir.LtS: trace.Less, ir.LeS: trace.LessEqual, ir.LtU: trace.LessUnsigned, ir.LeU: trace.LessEqualUnsigned,
		ir.FEq: trace.FloatEqual, ir.FLt: trace.FloatLess, ir.FLe: trace.FloatLessEqual,
	}
)

// arithmetic translates a pure operation with a result of type t, whose first operand has the type from.
func (f *function) arithmetic(op ir.Op, t, from ir.Type, x, y, z register) register {
	if same, ok := signExtended[op]; ok {
		return f.emit(same, t, x, y, z)
	}
	if same, ok := zeroExtended[op]; ok {
		if op.Is(ir.Partial) {
			y = f.unsigned(y, from)
		}
		return f.emit(same, t, f.unsigned(x, from), y)
	}
	if same, ok := comparisons[op]; ok {
		return f.emit(same, from, x, y)
	}
	switch op {
	case ir.SExt, ir.Bitcast:
		return f.alias(x)
	case ir.ZExt:
		return f.unsigned(x, from)
	case ir.Not:
		return f.do(trace.Xor, x, f.number(1))
	case ir.FNe:
		return f.do(trace.Xor, f.emit(trace.FloatEqual, from, x, y), f.number(1))
	case ir.MinS, ir.MinU, ir.MaxS, ir.MaxU:
		return f.extreme(op, x, y)
	case ir.MulHiU:
		return f.emit(trace.MultiplyHigh, t, f.do(trace.ShiftLeft, x, f.number(64-t.Bits())), f.unsigned(y, t))
	case ir.LeadingZeros:
		return f.do(trace.Subtract, f.do(trace.LeadingZeros, f.unsigned(x, t)), f.number(64-t.Bits()))
	case ir.FNeg:
		return f.do(trace.Xor, x, f.number(-1<<(t.Bits()-1)))
	case ir.FAbs:
		return f.do(trace.And, x, f.number(1<<(t.Bits()-1)-1))
	case ir.FConvert:
		return f.convertFloat(x, from, t)
	case ir.FToS:
		return f.resized(f.do(trace.FloatToInt, f.convertFloat(x, from, ir.F64)), t)
	case ir.FToU:
		return f.resized(f.do(trace.FloatToUint, f.convertFloat(x, from, ir.F64)), t)
	case ir.MakeFunc:
		return f.do(trace.Or, f.do(trace.ShiftLeft, x, f.number(marshal.FuncShift)), y)
	case ir.FuncCode:
		return f.do(trace.ShiftRightUnsigned, x, f.number(marshal.FuncShift))
	case ir.FuncEnv:
		return f.do(trace.And, x, f.number(1<<marshal.FuncShift-1))
	}
	panic(fmt.Sprintf("no instruction for %s", op))
}

// alias is a register with the value of x. A variable's may change while that is still needed.
func (f *function) alias(x register) register {
	if x < 0 {
		return f.do(trace.Move, x)
	}
	return x
}

func (f *function) resized(x register, t ir.Type) register {
	if t.Size() == 8 {
		return x
	}
	return f.emit(trace.Move, t, x)
}

func (f *function) unsigned(x register, t ir.Type) register {
	if t.Size() == 8 {
		return x
	}
	return f.do(trace.And, x, f.number(1<<t.Bits()-1))
}

func (f *function) extreme(op ir.Op, x, y register) register {
	less := trace.Less
	if op == ir.MinU || op == ir.MaxU {
		less = trace.LessUnsigned
	}
	if op == ir.MinS || op == ir.MinU {
		return f.do(trace.Select, f.do(less, x, y), x, y)
	}
	return f.do(trace.Select, f.do(less, x, y), y, x)
}

func (f *function) convertFloat(x register, from, to ir.Type) register {
	switch {
	case from == to:
		return f.alias(x)
	case to == ir.F32:
		return f.emit(trace.Narrow, to, x)
	}
	return f.emit(trace.Widen, to, x)
}
