package lower

import (
	"fmt"
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

func (f *function) instruction(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Jump, *ssa.If:
		f.endRange(instr.Block())
		f.leave(instr.Block())
	case *ssa.Return:
		f.ret(instr.Results)
	case *ssa.Panic:
		if !f.blameIterator(instr) {
			f.panicWith(instr.X)
		}
	case *ssa.Store:
		f.assignment(instr)
	case *ssa.MapUpdate:
		f.updateMap(instr)
	case *ssa.Defer:
		f.deferCall(instr)
	case *ssa.RunDefers:
		f.runDefers()
	case *ssa.DebugRef, *ssa.MakeClosure:
	case ssa.Value:
		f.define(instr, f.compute(instr))
	default:
		f.refuse(unsupported(instr))
	}
}

// compute translates an instruction that has a value. It leaves the parts of a tuple in f.tuples.
func (f *function) compute(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.Alloc:
		return f.allocate(v)
	case *ssa.BinOp:
		return f.binary(v)
	case *ssa.Call:
		return f.call(v)
	case *ssa.ChangeInterface:
		return f.value(v.X)
	case *ssa.ChangeType:
		return f.value(v.X)
	case *ssa.Convert:
		return f.convert(v)
	case *ssa.Extract:
		return f.tuples[v.Tuple][v.Index]
	case *ssa.Field:
		return f.field(v)
	case *ssa.FieldAddr:
		return value{f.Offset(f.dereference(v.X).ptr, f.members(elemOf(v.X.Type()))[v.Field].offset)}
	case *ssa.Index:
		return f.index(v)
	case *ssa.IndexAddr:
		return value{f.indexAddr(v)}
	case *ssa.Lookup:
		return f.lookup(v)
	case *ssa.MakeMap:
		return f.makeMap(v)
	case *ssa.MakeSlice:
		return f.makeSlice(v)
	case *ssa.MakeInterface:
		if isConstant(v.X) {
			return nil
		}
		return f.box(v.X.Type(), f.value(v.X))
	case *ssa.Next:
		return f.next(v)
	case *ssa.Range:
		return f.startRange(v)
	case *ssa.Slice:
		return f.slice(v)
	case *ssa.SliceToArrayPointer:
		return value{f.sliceToArray(v)}
	case *ssa.TypeAssert:
		return f.assert(v)
	case *ssa.UnOp:
		switch v.Op {
		case token.MUL:
			if f.hostFunc(v.X) != nil {
				return nil
			}
			return f.read(v)
		case token.NOT, token.SUB, token.XOR:
			return f.unary(v.Op, f.value(v.X))
		}
	}
	return f.refuseValue(v, unsupported(v.(ssa.Instruction)))
}

func (f *function) define(v ssa.Value, x value) {
	f.values[v] = x
	if _, housed := f.homes[v]; !housed && isIndexedByVariable(v) && !f.isLarge(v.Type()) {
		f.homes[v] = f.spill(v.Type(), x)
	}
}

// value is an operand. Those that no instruction defines are made afresh at each
// use, as are closures and boxed constants, which many uses look through.
func (f *function) value(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.Const:
		return f.constant(v)
	case *ssa.Global:
		if known := f.packageVar(v); known != nil {
			return value{f.addr(known)}
		}
		return f.refuseValue(v, ir.Reason(fmt.Sprintf(hiddenVariable, v.Pkg.Pkg.Name(), v.Name())))
	case *ssa.FreeVar:
		if captured := f.captureOf(v); captured != nil {
			return f.capturedAddr(captured)
		}
	case *ssa.Function, *ssa.MakeClosure:
		return f.funcValue(constantFunc(v))
	case *ssa.MakeInterface:
		if isConstant(v.X) {
			return f.box(v.X.Type(), f.value(v.X))
		}
	case *ssa.UnOp:
		if fn := f.hostFunc(loadOf(v)); fn != nil {
			return f.funcValue(fn, nil)
		}
	}
	return f.values[v]
}

// scalar is an operand that has one leaf.
func (f *function) scalar(v ssa.Value) *ir.Value { return f.value(v)[0] }

// long is an integer operand, widened to 64 bits.
func (f *function) long(v ssa.Value) *ir.Value {
	x := f.scalar(v)
	switch {
	case x.Op != ir.Const:
		return f.Resize(x, ir.I64, isSigned(v.Type()))
	case isSigned(v.Type()):
		return f.Long(x.Int)
	}
	return f.Long(int64(x.Type.Unsigned(x.Int)))
}

// users are the instructions that have v, which is local to a function, as an operand.
func users(v ssa.Value) []ssa.Instruction { return *v.Referrers() }

// loadOf is the address from which v is loaded, or nil if it is no load.
func loadOf(v any) ssa.Value {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		return load.X
	}
	return nil
}
