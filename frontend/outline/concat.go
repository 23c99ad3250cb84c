package outline

import (
	"go/ast"
	"go/token"
	"go/types"
)

// asConcatenation makes a custom accumulation of s += text, s = s + a + b or s = text + s.
// It leaves u as it is if s stands between other operands.
func (k *kernel) asConcatenation(u *update) {
	if u.form != infix || !mayBe(k.info.TypeOf(u.target), types.IsString) {
		return
	}
	term := u.value()
	if len(u.uses) > 1 {
		chain := ast.Unparen(term).(*ast.BinaryExpr)
		if term = after(u.uses[1], chain); chain.Y == u.uses[1] {
			term, u.name = chain.X, reversed
		}
	}
	if term != nil {
		u.form, u.term = custom, term
	}
}

// reversed is the name of an operator that puts each term before the earlier ones.
const reversed = "reversed"

// after is the rest of a sum that starts with first, or nil if it does not.
func after(first ast.Expr, sum *ast.BinaryExpr) ast.Expr {
	if sum.X == first {
		return sum.Y
	}
	if left, ok := sum.X.(*ast.BinaryExpr); ok {
		if rest := after(first, left); rest != nil {
			return &ast.BinaryExpr{X: rest, Op: token.ADD, Y: sum.Y}
		}
	}
	return nil
}
