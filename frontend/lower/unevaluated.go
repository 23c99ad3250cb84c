package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// In for k := range rows[i], where that is an array or a pointer to one, Go
// needs only the length and does not evaluate rows[i], so it cannot panic
// there. go/ssa evaluates it all the same, as it does the operand of
// unsafe.Sizeof in generic code.

// unevaluated lists the instructions of fn that compute such operands, and
// those that box the operand of a panic which needs no value, or those of package fmt.
func unevaluated(fn *ssa.Function) map[ssa.Instruction]bool {
	skipped := map[ssa.Instruction]bool{}
	skip := func(steps []ssa.Instruction) {
		for _, step := range steps {
			skipped[step] = true
		}
	}
	operands := indexOnlyRanges(fn.Syntax())
	for v := range instructions[ssa.Value](fn) {
		if len(users(v)) > 0 || !hasConstantLength(v.Type()) {
			continue
		}
		inside := func(x ast.Expr) bool { return x.Pos() <= v.Pos() && v.Pos() < x.End() }
		if steps := stepsOf(v); slices.ContainsFunc(operands, inside) && !slices.ContainsFunc(steps, forcesEvaluation) {
			skip(steps)
		}
	}
	for call := range instructions[*ssa.Call](fn) {
		if c := &call.Call; isBuiltin(c, "Sizeof") || isBuiltin(c, "Alignof") || isBuiltin(c, "Offsetof") {
			skip(stepsOf(c.Args[0]))
		}
	}
	for p := range instructions[*ssa.Panic](fn) {
		if _, isCheck := runtimeError(unboxed(p.X)); isCheck || constantText(p.X) != nil {
			skip(stepsOf(p.X))
		}
	}
	skip(bypassed(fn))
	return skipped
}

// indexOnlyRanges lists the operands of the range statements in a function that ask for no element.
func indexOnlyRanges(syntax ast.Node) (operands []ast.Expr) {
	if syntax == nil {
		return nil
	}
	for n := range ast.Preorder(syntax) {
		if loop, ok := n.(*ast.RangeStmt); ok && loop.Value == nil {
			operands = append(operands, loop.X)
		}
	}
	return operands
}

func hasConstantLength(t types.Type) bool {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	_, ok := t.Underlying().(*types.Array)
	return ok
}

// stepsOf lists the instructions that serve only to compute v, variables aside.
func stepsOf(v ssa.Value) []ssa.Instruction {
	instr, ok := v.(ssa.Instruction)
	if !ok || len(users(v)) > 1 {
		return nil
	}
	switch v.(type) {
	case *ssa.Alloc, *ssa.Phi:
		return nil
	}
	steps := []ssa.Instruction{instr}
	for _, operand := range instr.Operands(nil) {
		steps = append(steps, stepsOf(*operand)...)
	}
	return steps
}

// forcesEvaluation reports whether instr is a call or a receive.
func forcesEvaluation(instr ssa.Instruction) bool {
	if op, ok := instr.(*ssa.UnOp); ok {
		return op.Op == token.ARROW
	}
	_, ok := instr.(*ssa.Call)
	return ok
}
