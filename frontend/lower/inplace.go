package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Go copies an array to range over it, compare it or pass it. This file finds
// the copies that nobody could tell from the original, so that a kernel which
// reads a table does not first fetch all of it.

// isIndexedByVariable reports whether v is an array that needs an address.
func isIndexedByVariable(v ssa.Value) bool {
	if _, ok := v.Type().Underlying().(*types.Array); !ok {
		return false
	}
	return slices.ContainsFunc(users(v), func(user ssa.Instruction) bool {
		index, ok := user.(*ssa.Index)
		return ok && !isConstant(index.Index)
	})
}

func isConstant(v ssa.Value) bool {
	_, ok := v.(*ssa.Const)
	return ok
}

// canStayInPlace reports whether nothing can write the memory that load reads until its value's last use.
func (f *function) canStayInPlace(load *ssa.UnOp) bool {
	source := baseOf(load.X)
	var lasts func(v ssa.Value) bool
	lasts = func(v ssa.Value) bool {
		for _, user := range users(v) {
			var safe bool
			switch user := user.(type) {
			case *ssa.BinOp, *ssa.Return, *ssa.Call: // a callee starts by copying its parameters
				safe = true
			case *ssa.Store:
				safe = !mayWrite(user, source)
			case *ssa.Index, *ssa.Field:
				part := user.(ssa.Value)
				safe = !f.isLarge(part.Type()) || lasts(part)
			}
			if !safe || !isQuiet(load, user, source) {
				return false
			}
		}
		return true
	}
	return lasts(load)
}

// isQuiet reports whether memory derived from base stays as it is on every path from one instruction to another, which it dominates.
func isQuiet(from, to ssa.Instruction, base ssa.Value) bool {
	seen := map[*ssa.BasicBlock]bool{}
	var lookBack func(b *ssa.BasicBlock, end int) bool
	lookBack = func(b *ssa.BasicBlock, end int) bool {
		for _, instr := range slices.Backward(b.Instrs[:end]) {
			if instr == from {
				return true
			}
			if mayWrite(instr, base) {
				return false
			}
		}
		for _, pred := range b.Preds {
			if !seen[pred] {
				seen[pred] = true
				if !lookBack(pred, len(pred.Instrs)) {
					return false
				}
			}
		}
		return true
	}
	return lookBack(to.Block(), slices.Index(to.Block().Instrs, to))
}

// baseOf is the variable, pointer or slice from which the address p is derived.
func baseOf(p ssa.Value) ssa.Value {
	switch p := p.(type) {
	case *ssa.FieldAddr:
		return baseOf(p.X)
	case *ssa.IndexAddr:
		return baseOf(p.X)
	}
	return p
}

// isPrivate reports whether base is a variable whose address is never taken.
func isPrivate(base ssa.Value) bool {
	v, ok := base.(*ssa.Alloc)
	return ok && !v.Heap
}

// mayWrite reports whether instr may change memory whose address is derived from base.
func mayWrite(instr ssa.Instruction, base ssa.Value) bool {
	switch instr := instr.(type) {
	case *ssa.Store:
		target := baseOf(instr.Addr)
		return target == base || !isPrivate(target) && !isPrivate(base)
	case *ssa.Call:
		if name := builtinName(instr); name != "" && !slices.Contains([]string{"append", "clear", "copy"}, name) {
			return false
		}
		if callee := instr.Call.StaticCallee(); callee != nil && intrinsicFor(callee) != nil && packagePath(callee) != "sync/atomic" {
			return false
		}
		return !isPrivate(base)
	case *ssa.RunDefers:
		return !isPrivate(base)
	}
	return false
}
