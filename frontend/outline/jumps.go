package outline

import (
	"go/ast"
	"go/token"
	"slices"
)

// walkOwn visits the statements of a loop's body, but not those of its func
// literals. The stack starts with the loop.
func walkOwn(a *axis, visit func(n ast.Node, stack []ast.Node)) {
	ast.PreorderStack(a.body, []ast.Node{a.loop}, func(n ast.Node, stack []ast.Node) bool {
		visit(n, stack)
		return !isFuncLit(n)
	})
}

// catches reports whether a jump without a label, inside outer, goes no further than outer.
func catches(outer ast.Node, jump *ast.BranchStmt) bool {
	switch outer.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return jump.Tok != token.CONTINUE
	}
	return false
}

// isAimedAt reports whether a break or continue is for the loop a.
func isAimedAt(a *axis, jump *ast.BranchStmt, stack []ast.Node) bool {
	if jump.Label != nil {
		return jump.Tok != token.GOTO && a.label != nil && jump.Label.Name == a.label.Label.Name
	}
	return !slices.ContainsFunc(stack[1:], func(outer ast.Node) bool { return catches(outer, jump) })
}

// jumpsTo is the breaks and continues of a loop.
func jumpsTo(a *axis) (all []*ast.BranchStmt) {
	walkOwn(a, func(n ast.Node, stack []ast.Node) {
		if jump, ok := n.(*ast.BranchStmt); ok && isAimedAt(a, jump, stack) {
			all = append(all, jump)
		}
	})
	return all
}

func continuesOf(a *axis) []*ast.BranchStmt {
	return slices.DeleteFunc(jumpsTo(a), func(jump *ast.BranchStmt) bool { return jump.Tok != token.CONTINUE })
}

// jumpsOutOf is the statements that end a loop early.
func (f *function) jumpsOutOf(a *axis) (all []ast.Stmt) {
	walkOwn(a, func(n ast.Node, stack []ast.Node) {
		switch n := n.(type) {
		case *ast.ReturnStmt:
			all = append(all, n)
		case *ast.BranchStmt:
			if isAimedAt(a, n, stack) {
				if n.Tok == token.BREAK {
					all = append(all, n)
				}
			} else if n.Label != nil && !within(f.info.Uses[n.Label].Pos(), a.body) {
				all = append(all, n)
			}
		}
	})
	return all
}

func (k *kernel) refuseDefers() {
	walkOwn(k.outermost(), func(n ast.Node, _ []ast.Node) {
		if _, ok := n.(*ast.DeferStmt); ok {
			k.refuse(n.Pos(), "a call deferred in a kernel loop would outlive its iteration; put the iteration in a func literal, or defer the call outside the loop")
		}
	})
}

// isGotoTarget reports whether the function has a goto to the label.
func (f *function) isGotoTarget(label *ast.LabeledStmt) bool {
	for n := range ast.Preorder(f.decl.Body) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO && f.info.Uses[jump.Label] == f.info.Defs[label.Label] {
			return true
		}
	}
	return false
}

func hasLabel(jump *ast.BranchStmt) bool { return jump.Label != nil }
