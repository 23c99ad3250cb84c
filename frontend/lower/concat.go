package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// concatenate translates + on strings. All of a chain is left to its last operator.
func (f *function) concatenate(v *ssa.BinOp) value {
	if chainEnd(v) != v {
		return nil
	}
	var parts []value
	var gather func(ssa.Value)
	gather = func(operand ssa.Value) {
		if sum, ok := operand.(*ssa.BinOp); ok && chainEnd(sum) == v {
			gather(sum.X)
			gather(sum.Y)
		} else {
			parts = append(parts, f.value(operand))
		}
	}
	gather(v)
	return f.joinStrings(parts)
}

// chainEnd is the last concatenation of the expression that v, which is one, belongs to.
func chainEnd(v *ssa.BinOp) *ssa.BinOp {
	if all := users(v); len(all) == 1 {
		if next, ok := all[0].(*ssa.BinOp); ok && next.Op == token.ADD {
			return chainEnd(next)
		}
	}
	return v
}

// joinStrings makes a new string of the parts.
func (f *function) joinStrings(parts []value) value {
	length := parts[0][lengthLeaf]
	for _, part := range parts[1:] {
		length = f.Op(ir.Add, length, part[lengthLeaf])
	}
	first := f.Emit(ir.Alloc, ir.Ptr, length)
	to := address{ptr: first}
	for _, part := range parts {
		f.moveElements(bytesAt(to.ptr), bytesAt(part[dataLeaf]), part[lengthLeaf])
		to = f.element(to, byteType, part[lengthLeaf])
	}
	return value{first, length}
}

func bytesAt(p *ir.Value) sequence { return sequence{first: address{ptr: p}, elem: byteType} }

// convertString translates a conversion to or from a string type, of a value that is not of both.
func (f *function) convertString(v *ssa.Convert) value {
	from, to, x := v.X.Type(), v.Type(), f.value(v.X)
	switch {
	case is(from, types.IsInteger):
		return f.callRuntime("IntegerToString", f.long(v.X))
	case is(from, types.IsString):
		return f.callRuntime(either(sizeOf(elemOf(to)) == 1, "StringToBytes", "StringToRunes"), x...)
	case sizeOf(elemOf(from)) > 1:
		return f.callRuntime("RunesToString", x[dataLeaf], x[lengthLeaf], x[lengthLeaf])
	case canShareBytes(v):
		return value{x[dataLeaf], x[lengthLeaf]}
	}
	return f.joinStrings([]value{x})
}

// canShareBytes reports whether the string that v makes of some bytes is done with before they can change.
func canShareBytes(v *ssa.Convert) bool {
	return !slices.ContainsFunc(users(v), func(user ssa.Instruction) bool {
		switch use := user.(type) {
		case *ssa.BinOp:
			if use.Op == token.ADD {
				user = chainEnd(use)
			}
		case *ssa.Lookup:
		default:
			return true
		}
		return !isQuiet(v, user, v.X)
	})
}
