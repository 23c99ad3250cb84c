package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A temporary is a slice that only takes values from one member of a fusion to the same iteration of another.
// The fused loop has a variable in its place.
type temporary struct {
	*types.Var
	made *ast.CallExpr

	// fresh says that it is made for each run of the loops, and so need not be unless they run apart.
	fresh bool
}

func (u *fusion) findTemporaries() {
	end, jumps := u.last().outermost().loop.Pos(), false
	var found []temporary
	ast.PreorderStack(u.decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.BranchStmt:
			jumps = jumps || n.Tok == token.GOTO
		case *ast.AssignStmt:
			assignedPairs(n, func(target, value ast.Expr) {
				v := variable(u.info, target)
				call, ok := value.(*ast.CallExpr)
				if ok && v != nil && v.Pos() == target.Pos() && v.Pos() < end && u.makesNumbers(call) && u.isConfined(v) {
					found = append(found, temporary{v, call, stack[len(stack)-1] == u.last().block()})
				}
			})
		}
		return true
	})
	for _, t := range found {
		if t.fresh = t.fresh && !jumps; t.fresh || u.overwrites(t.Var) {
			u.temporaries = append(u.temporaries, t)
		}
	}
}

// makesNumbers reports whether call is make(S, n), for an int n and elements without pointers.
func (f *function) makesNumbers(call *ast.CallExpr) bool {
	t := f.info.TypeOf(call)
	return builtin(f.info, call) == "make" && is[*types.Slice](t) && len(call.Args) == 2 && isInt(f.info.TypeOf(call.Args[1])) &&
		isPointerFree(elementOf(t))
}

// isConfined reports whether the members use v, only for their iterations' elements, and other code only for its length.
func (u *fusion) isConfined(v *types.Var) bool {
	uses, others := 0, 0
	for _, k := range u.members {
		if _, only := k.ownElements(v); !only {
			return false
		}
		for n := range ast.Preorder(k.body) {
			if e := u.addressed(n); e != nil && u.isMentioned(v, e) {
				return false
			}
		}
		if u.isMentioned(v, k.body) || k.rangesOver(v) {
			uses++
		}
	}
	ast.Inspect(u.decl.Body, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && u.info.Uses[id] == v {
			others++
		}
		return !u.isLength(n) && !slices.ContainsFunc(u.members, func(k *kernel) bool { return n == k.outermost().loop })
	})
	return uses > 0 && others == 0
}

func (k *kernel) rangesOver(v *types.Var) bool { return variable(k.info, k.limit()) == v }

// overwrites reports whether each iteration assigns its element of v before it reads it.
func (u *fusion) overwrites(v *types.Var) bool {
	for _, k := range u.members {
		if k.rangesOver(v) && k.outermost().value != nil {
			return false
		}
		elements, _ := k.ownElements(v)
		if elements == nil {
			continue
		}
		return slices.ContainsFunc(k.body.List, func(s ast.Stmt) bool {
			assign, ok := s.(*ast.AssignStmt)
			return ok && assign.Tok == token.ASSIGN && assign.Lhs[0] == elements[0] && (len(elements) == 1 || elements[1].Pos() > s.End()) && !k.maySkip(s)
		})
	}
	return false
}

// maySkip reports whether a jump precedes one of the statements of k's body.
func (k *kernel) maySkip(s ast.Stmt) bool {
	for n := range ast.Preorder(k.body) {
		if _, jumps := n.(*ast.BranchStmt); jumps && n.Pos() < s.Pos() {
			return true
		}
	}
	return false
}
