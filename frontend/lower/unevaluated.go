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
	for _, x := range unevaluatedOperands(fn) {
		skip(stepsIn(fn, x))
	}
	for p := range instructions[*ssa.Panic](fn) {
		if _, isCheck := runtimeError(unboxed(p.X)); isCheck || constantText(p.X) != nil {
			skip(stepsOf(p.X))
		}
	}
	skip(bypassed(fn))
	return skipped
}

// unevaluatedOperands lists the expressions in fn of which Go needs only the type.
func unevaluatedOperands(fn *ssa.Function) (operands []ast.Expr) {
	if fn.Syntax() == nil {
		return nil
	}
	measures := map[token.Pos]bool{} // the calls and the range statements that may need no more
	for instr := range instructions[ssa.Value](fn) {
		switch v := instr.(type) {
		case *ssa.Call:
			measures[v.Pos()] = isBuiltin(&v.Call, "Sizeof") || isBuiltin(&v.Call, "Alignof") || isBuiltin(&v.Call, "Offsetof")
		case *ssa.BinOp: // go/ssa steps a loop's index, stores it at the for, and compares it with the length
			if index, ok := v.X.(*ssa.BinOp); ok && !v.Pos().IsValid() && isConstant(v.Y) {
				measures[users(index)[0].Pos()] = true
			}
		}
	}
	for n := range ast.Preorder(fn.Syntax()) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if measures[n.Lparen] {
				operands = append(operands, n.Args[0])
			}
		case *ast.RangeStmt:
			if measures[n.For] && n.Value == nil && !hasGenericType(fn, n.X) && !slices.ContainsFunc(stepsIn(fn, n.X), forcesEvaluation) {
				operands = append(operands, n.X)
			}
		}
	}
	return operands
}

// hasGenericType reports whether x, whose value fn does not use, has a type parameter's length, which is no constant.
func hasGenericType(fn *ssa.Function, x ast.Expr) bool {
	if fn.Origin() == nil {
		return false
	}
	for v := range instructions[ssa.Value](fn.Origin()) {
		if _, ok := pointee(v.Type()).(*types.TypeParam); ok && covers(x, v.Pos()) && len(users(v)) == 0 {
			return true
		}
	}
	return false
}

// stepsIn lists the instructions that compute x, other than the branches and phis of && and ||.
func stepsIn(fn *ssa.Function, x ast.Expr) (steps []ssa.Instruction) {
	isStep := func(operand *ssa.Value) bool {
		instr, ok := (*operand).(ssa.Instruction)
		return ok && slices.Contains(steps, instr)
	}
	for instr := range instructions[ssa.Instruction](fn) {
		switch instr.(type) {
		case *ssa.If, *ssa.Phi:
		default:
			if covers(x, instr.Pos()) || len(steps) > 0 && !instr.Pos().IsValid() && slices.ContainsFunc(instr.Operands(nil), isStep) {
				steps = append(steps, instr)
			}
		}
	}
	return steps
}

// pass stands in for an instruction that is not evaluated. A branch or a phi may still want its value.
func (f *function) pass(instr ssa.Instruction) {
	if v, ok := instr.(ssa.Value); ok && is(v.Type(), types.IsBoolean) {
		f.values[v] = value{f.out.Bool(false)}
	}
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

// forcesEvaluation reports whether instr is a call, of make and new too, or a receive.
func forcesEvaluation(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Call, *ssa.MakeSlice, *ssa.MakeChan:
		return true
	case *ssa.MakeMap: // a literal's is at its brace
		return isCallAt(instr.Parent().Syntax(), instr.Pos())
	case *ssa.Alloc:
		return instr.Comment == "new" || instr.Comment == "makeslice"
	case *ssa.UnOp:
		return instr.Op == token.ARROW
	}
	return false
}

func isCallAt(root ast.Node, lparen token.Pos) bool {
	for n := range ast.Preorder(root) {
		if call, ok := n.(*ast.CallExpr); ok && call.Lparen == lparen {
			return true
		}
	}
	return false
}
