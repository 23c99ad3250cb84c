package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Go orders the calls in a statement, but not the reading of variables among
// them. go/ssa goes from left to right. gc makes the calls first, so x + f(&x)
// sees what f stored. Kernels are compared with gc's code, and follow it.

// inOrder lists the instructions of b, without its phis, as gc would evaluate them.
func inOrder(b *ssa.BasicBlock) []ssa.Instruction {
	s := sequencer{place: map[ssa.Instruction]int{}}
	for _, instr := range b.Instrs[len(phisOf(b)):] {
		if s.canWait(instr) {
			s.place[instr], s.waiting = len(s.waiting), append(s.waiting, instr)
			continue
		}
		first := 0
		if isCallLike(instr) {
			if first = s.firstNeeded(instr); !inStatementOf(instr, s.waiting[:first]) {
				first = 0
			}
		}
		for _, due := range s.waiting[first:] {
			delete(s.place, due)
		}
		s.done, s.waiting = append(append(s.done, s.waiting[first:]...), instr), s.waiting[:first]
	}
	return s.done
}

// A sequencer holds instructions back until something needs them.
type sequencer struct {
	done, waiting []ssa.Instruction
	place         map[ssa.Instruction]int // in waiting
}

func (s *sequencer) placeOf(v ssa.Value) (int, bool) {
	instr, _ := v.(ssa.Instruction)
	i, waits := s.place[instr]
	return i, waits
}

// canWait reports whether instr only reads and computes, or fills in a literal that is itself waiting.
func (s *sequencer) canWait(instr ssa.Instruction) bool {
	if store, ok := instr.(*ssa.Store); ok {
		_, waits := s.placeOf(baseOf(store.Addr))
		return waits && isLiteral(baseOf(store.Addr))
	}
	_, isValue := instr.(ssa.Value)
	return isValue && !isCallLike(instr)
}

// firstNeeded is where the waiting instructions that compute the operands of call start.
func (s *sequencer) firstNeeded(call ssa.Instruction) int {
	first := len(s.waiting)
	need := func(instr ssa.Instruction) {
		for _, operand := range instr.Operands(nil) {
			if i, waits := s.placeOf(*operand); waits {
				first = min(first, i)
			}
		}
	}
	need(call)
	for i := len(s.waiting) - 1; i >= first; i-- {
		need(s.waiting[i])
	}
	return first
}

// isCallLike reports whether gc evaluates instr in the order of the calls.
func isCallLike(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Call, *ssa.MakeSlice, *ssa.MakeMap, *ssa.TypeAssert, *ssa.Range, *ssa.Next:
		return true
	case *ssa.Slice:
		return !isLiteral(instr.X)
	case *ssa.Convert:
		return is(instr.X.Type(), types.IsString)
	}
	return false
}

// isLiteral reports whether v is the memory of a composite literal, or of a call's list of operands.
func isLiteral(v ssa.Value) bool {
	memory, ok := v.(*ssa.Alloc)
	return ok && slices.Contains([]string{"complit", "slicelit", "varargs"}, memory.Comment)
}

// inStatementOf reports whether the earlier instructions belong to the same statement as instr.
// The tag of a switch does not belong to its cases.
func inStatementOf(instr ssa.Instruction, earlier []ssa.Instruction) bool {
	if len(earlier) == 0 {
		return true
	}
	statement := statementAt(instr.Parent().Syntax(), instr.Pos())
	return statement != nil && !slices.ContainsFunc(earlier, func(other ssa.Instruction) bool {
		return other.Pos().IsValid() && !covers(statement, other.Pos())
	})
}

// statementAt is the innermost statement that covers pos, or nil.
func statementAt(root ast.Node, pos token.Pos) (statement ast.Stmt) {
	if root == nil {
		return nil
	}
	ast.Inspect(root, func(n ast.Node) bool {
		if n == nil || !covers(n, pos) {
			return false
		}
		if inner, ok := n.(ast.Stmt); ok {
			statement = inner
		}
		return true
	})
	return statement
}

func covers(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }
