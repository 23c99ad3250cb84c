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

// isAimedAt reports whether a break or continue is for the loop a.
func isAimedAt(a *axis, jump *ast.BranchStmt, stack []ast.Node) bool {
	if jump.Label != nil {
		return jump.Tok != token.GOTO && a.label != nil && jump.Label.Name == a.label.Label.Name
	}
	return !slices.ContainsFunc(stack[1:], func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return true
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			return jump.Tok != token.CONTINUE
		}
		return false
	})
}

func (f *function) continuesOf(a *axis) (all []*ast.BranchStmt) {
	walkOwn(a, func(n ast.Node, stack []ast.Node) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.CONTINUE && isAimedAt(a, jump, stack) {
			all = append(all, jump)
		}
	})
	return all
}

// exits is the statements that end a loop early.
func (f *function) exits(a *axis) (all []ast.Stmt) {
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

func (k *kernel) refuseExits() {
	for _, exit := range k.exits(k.outermost()) {
		keyword := token.RETURN
		if jump, ok := exit.(*ast.BranchStmt); ok {
			keyword = jump.Tok
		}
		k.refuse(exit.Pos(), "this %s leaves a kernel loop early, which is not supported yet; use continue, and under reduce note the outcome with found = true or first = min(first, i)", keyword)
	}
	walkOwn(k.outermost(), func(n ast.Node, _ []ast.Node) {
		if _, ok := n.(*ast.DeferStmt); ok {
			k.refuse(n.Pos(), "a call deferred in a kernel loop would outlive its iteration; make the call directly, or defer it outside the loop")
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
