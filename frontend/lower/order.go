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
		var from, to int
		if isCallLike(instr) {
			to = s.firstNeeded(instr)
			from = statementStart(instr, s.waiting[:to])
		}
		s.releaseAllBut(from, to)
		s.done = append(s.done, instr)
	}
	return s.done
}

// A sequencer holds instructions back until something needs them.
type sequencer struct {
	done, waiting []ssa.Instruction
	place         map[ssa.Instruction]int // in waiting
}

// releaseAllBut leaves only a range of the waiting instructions to wait.
func (s *sequencer) releaseAllBut(from, to int) {
	for _, due := range slices.Concat(s.waiting[:from], s.waiting[to:]) {
		delete(s.place, due)
		s.done = append(s.done, due)
	}
	s.waiting = s.waiting[from:to]
	for i, instr := range s.waiting {
		s.place[instr] = i
	}
}

func (s *sequencer) placeOf(v ssa.Value) (int, bool) {
	instr, _ := v.(ssa.Instruction)
	i, waits := s.place[instr]
	return i, waits
}

// canWait reports whether instr only reads and computes, or fills in a literal or a declared variable that is itself waiting.
func (s *sequencer) canWait(instr ssa.Instruction) bool {
	if store, ok := instr.(*ssa.Store); ok {
		_, waits := s.placeOf(baseOf(store.Addr))
		return waits && (isLiteral(baseOf(store.Addr)) || isDeclaredWithOthers(baseOf(store.Addr)))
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

// isDeclaredWithOthers reports whether v is a variable of var a, b = x, y, whose values go/ssa stores one by one.
func isDeclaredWithOthers(v ssa.Value) bool {
	spec, ok := statementAt(v.Parent().Syntax(), v.Pos()).(*ast.ValueSpec)
	return ok && len(spec.Values) > 1
}

// statementStart is where, among the earlier instructions, those of the same statement as instr start.
// The tag of a switch does not belong to its cases.
func statementStart(instr ssa.Instruction, earlier []ssa.Instruction) int {
	if len(earlier) == 0 {
		return 0
	}
	statement := statementAt(instr.Parent().Syntax(), instr.Pos())
	start := len(earlier)
	for i, other := range slices.Backward(earlier) {
		if statement == nil || other.Pos().IsValid() && !covers(statement, other.Pos()) {
			return start
		}
		if other.Pos().IsValid() {
			start = i
		}
	}
	return 0
}

// statementAt is the innermost statement, or line of a var declaration, that covers pos, or nil.
func statementAt(root ast.Node, pos token.Pos) (statement ast.Node) {
	if root == nil {
		return nil
	}
	ast.Inspect(root, func(n ast.Node) bool {
		if n == nil || !covers(n, pos) {
			return false
		}
		switch n.(type) {
		case ast.Stmt, *ast.ValueSpec:
			statement = n
		}
		return true
	})
	return statement
}

func covers(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }
