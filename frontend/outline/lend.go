package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A shared loop reads each accumulator before its first iteration, gives every
// strand a stand-in, and assigns the result after its last.

// canLend reports whether nothing in the iteration can tell that a has stand-ins while in runs.
func (k *kernel) canLend(in *innerLoop, a *accumulator) bool {
	if in.aliasesIn(a.target) != nil || !in.canName(a.typ) || slices.ContainsFunc(a.updates, in.mayFailNeedlessly) {
		return false
	}
	if a.form == custom && !isPlainData(a.typ) {
		return false // the combiner might change a term in place
	}
	if i := slices.IndexFunc(k.accumulators, func(outer *accumulator) bool { return outer.isUpdatedAt(a.target) }); i >= 0 {
		return k.accumulators[i].form == infix || k.accumulators[i].form == selection // the others are more than a value
	}
	root := holder(k.info, a.target)
	own := root != nil && k.isOwn(root)
	always := own && !slices.ContainsFunc(a.place.steps, func(s step) bool { return s.index != nil && !k.isConstant(s.index) })
	if !always && !slices.ContainsFunc(a.updates, in.isUnconditional) {
		return false // the plain loop may never touch it
	}
	hidden := own && !in.exposed[root] && !in.isEnclosed(root)
	return !k.hasOtherName(in, a) && (hidden || !in.mayCallReaderOf(a))
}

// mayCallReaderOf reports whether the loop calls code that could find its way to a.
func (in *innerLoop) mayCallReaderOf(a *accumulator) bool {
	for n := range ast.Preorder(in.body) {
		if loop, ok := n.(*ast.RangeStmt); ok && is[*types.Signature](in.info.TypeOf(loop.X)) {
			return true
		}
		call, ok := n.(*ast.CallExpr)
		if !ok || in.info.Types[call.Fun].IsType() || builtin(in.info, call) != "" || ast.Expr(call) == a.call {
			continue
		}
		callee := typeutil.StaticCallee(in.info, call)
		leads := func(arg ast.Expr) bool { return !is[*types.Basic](in.info.TypeOf(arg)) }
		if callee == nil || callee.Signature().Recv() != nil || isGlobal(a.place.root) || slices.ContainsFunc(call.Args, leads) {
			return true
		}
	}
	return false
}

// mayFailNeedlessly reports whether a strand could panic or write in a part of u that the plain loop skips.
func (in *innerLoop) mayFailNeedlessly(u *update) (may bool) {
	whole := ast.Node(u.stmt)
	if u.branch != nil {
		whole = u.branch
	}
	var evaluated []ast.Expr
	ast.Inspect(whole, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		switch {
		case !ok:
		case e.End() <= u.speculatedFrom:
			if u.branch != nil && within(e.Pos(), u.branch.Cond) && in.isSideOf(u, e) {
				evaluated = append(evaluated, e)
			}
		case e.Pos() >= u.speculatedFrom && e.End() <= u.speculatedTo:
			if in.isConstant(e) || slices.ContainsFunc(evaluated, func(earlier ast.Expr) bool { return in.same(e, earlier) }) {
				return false
			}
			may = may || !in.isHarmless(e)
		}
		return true
	})
	return may
}

// isSideOf reports whether e is the term that the extreme u compares, or a part of it that is certain to be evaluated.
func (in *innerLoop) isSideOf(u *update, e ast.Expr) bool {
	for n := range ast.Preorder(u.branch.Cond) {
		if c, ok := n.(*ast.BinaryExpr); ok && within(u.uses[1].Pos(), c) && mirrored[c.Op] != token.ILLEGAL {
			return within(e.Pos(), c) && !in.runsCode(e)
		}
	}
	return false
}

// isHarmless reports whether e, given its operands, neither panics nor writes.
func (in *innerLoop) isHarmless(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident, *ast.ParenExpr, *ast.UnaryExpr, *ast.CompositeLit, *ast.KeyValueExpr:
		return true
	case *ast.BinaryExpr:
		t := in.info.TypeOf(e.X)
		partial := slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, e.Op) && mayBe(t, types.IsInteger)
		return is[*types.Basic](t) && (!partial || in.isConstant(e.Y))
	case *ast.SelectorExpr:
		selection := in.info.Selections[e]
		return selection == nil || !selection.Indirect()
	case *ast.IndexExpr:
		a := in.outermost()
		return a.span != nil && a.counter != nil && variable(in.info, e.Index) == a.counter && in.same(e.X, a.operand) && in.isInvariant(e.X)
	case *ast.CallExpr:
		callee := typeutil.StaticCallee(in.info, e)
		return callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "math" || !in.runsCode(e) && is[*types.Basic](in.info.TypeOf(e))
	}
	return false
}
