package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// literalOf is the func literal that x is or always holds, or nil.
func (h *hostCode) literalOf(x ast.Expr) *ast.FuncLit {
	if literal, ok := ast.Unparen(x).(*ast.FuncLit); ok {
		return literal
	}
	return h.bound[variable(h.info, x)]
}

func (h *hostCode) findBoundLiterals() {
	h.bound = map[*types.Var]*ast.FuncLit{}
	for n := range ast.Preorder(h.decl.Body) {
		if s, ok := n.(*ast.AssignStmt); ok && s.Tok == token.DEFINE && len(s.Lhs) == len(s.Rhs) {
			for i, name := range s.Lhs {
				v, _ := h.info.Defs[name.(*ast.Ident)].(*types.Var)
				if literal, ok := s.Rhs[i].(*ast.FuncLit); ok && v != nil && !h.pointedAt[v] {
					h.bound[v] = literal
				}
			}
		}
		for _, target := range h.assignees(n) {
			delete(h.bound, variable(h.info, target))
		}
	}
}

// A literalUse is a place where a func literal is called, or its value is passed on.
type literalUse struct {
	call  *ast.CallExpr // nil unless it is called there and then
	stack []ast.Node
}

func (h *hostCode) usesOf(literal ast.Node) (uses []literalUse) {
	ast.PreorderStack(h.decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && h.info.Uses[id] != nil && ast.Node(h.literalOf(id)) == literal || n == literal && !h.isBound(literal) {
			use := literalUse{stack: slices.Clone(stack)}
			if call, ok := stack[len(stack)-1].(*ast.CallExpr); ok && call.Fun == n && !isPostponed(stack[len(stack)-2]) {
				use.call = call
			}
			uses = append(uses, use)
		}
		return true
	})
	return uses
}

func (h *hostCode) isBound(literal ast.Node) bool {
	for _, other := range h.bound {
		if other == literal {
			return true
		}
	}
	return false
}

// isPostponed reports whether the call that n holds is made later, or elsewhere.
func isPostponed(n ast.Node) bool {
	switch n.(type) {
	case *ast.GoStmt, *ast.DeferStmt:
		return true
	}
	return false
}

// kernelLiterals is the func literals that hold kernel loops.
func (h *hostCode) kernelLiterals() (all []*ast.FuncLit) {
	for _, k := range h.kernels {
		for _, n := range k.enclosing {
			if literal, ok := n.(*ast.FuncLit); ok && !slices.Contains(all, literal) {
				all = append(all, literal)
			}
		}
	}
	return all
}

// findSharingLiterals picks the kernelLiterals that are only ever called by
// statements which touch no memory themselves. The others may return to code
// that claims nothing, or run on another goroutine, so each of their calls leaves nothing on the device.
func (h *hostCode) findSharingLiterals() {
	h.sharing = map[ast.Node]bool{}
	for _, literal := range h.kernelLiterals() {
		h.sharing[literal] = true
	}
	imports := slices.Clone(h.imports)
	for changed := len(h.sharing) > 0; changed; {
		changed = false
		h.placeClaims()
		for literal := range h.sharing {
			if slices.ContainsFunc(h.usesOf(literal), func(use literalUse) bool { return !h.admitted[use.call] }) {
				delete(h.sharing, literal)
				changed = true
			}
		}
	}
	h.imports = imports
}

// isSeenWhenCalled reports whether the claims know of every call of a func literal.
func (h *hostCode) isSeenWhenCalled(literal ast.Node) bool {
	if !within(literal.Pos(), h.decl) || h.holdsKernel(literal) && !h.sharing[literal] {
		return false
	}
	return !slices.ContainsFunc(h.usesOf(literal), func(use literalUse) bool { return use.call == nil || !h.isInSight(use.stack) })
}

// isInSight reports whether the claims know whenever the code inside these nodes runs.
func (h *hostCode) isInSight(stack []ast.Node) bool {
	return !slices.ContainsFunc(stack, func(n ast.Node) bool { return isFuncLit(n) && !h.isSeenWhenCalled(n) })
}
