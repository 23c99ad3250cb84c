package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/frontend/directive"
)

// An innerLoop is a loop inside a kernel loop whose iterations threads may share.
// It is outlined like a kernel loop, to which the outer iteration's variables are shared memory.
type innerLoop struct {
	*kernel
	marked bool // otherwise fastmath allows it
}

// findInnerLoops checks the marked loops inside k, and lists those that can be shared. The others run as written.
func (k *kernel) findInnerLoops() {
	f, body := k.about(k.annotated.Decl), k.body
	if k.annotated.Each {
		body = f.decl.Body
	}
	before := len(k.problems)
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		if IsLoop(n) {
			in := k.outlineInner(f, n.(ast.Stmt), stack)
			nested := slices.ContainsFunc(k.inner, func(outer *innerLoop) bool { return within(n.Pos(), outer.body) })
			if in != nil && !nested && k.canShare(in) && (in.marked || k.gainsBySharing(in)) {
				k.inner = append(k.inner, in)
			}
		}
		return len(k.problems) == before
	})
}

// about is f for outlining the inner loops in decl. Its generated names hide none of the kernel loop's.
func (f *function) about(decl *ast.FuncDecl) function {
	g := *f
	g.decl, g.problems, g.namer = decl, nil, &namer{f.scope, f.taken, map[string]string{}}
	if decl != f.decl {
		g.exposed = g.exposedVariables()
		for name := range identifiers(decl) {
			g.taken[name] = true
		}
	}
	return g
}

// outlineInner is nil if the loop is refused, has to keep its order, or may end early.
func (k *kernel) outlineInner(f function, loop ast.Stmt, enclosing []ast.Node) *innerLoop {
	d, marked := k.annotated.Marked[loop]
	if !marked {
		if !k.FastMath {
			return nil
		}
		d = directive.Directive{Reduce: true}
	}
	d.Dims = 1
	label, _ := enclosing[len(enclosing)-1].(*ast.LabeledStmt)
	if a, problem := f.newAxis(loop, label); problem == nil && f.jumpsOutOf(a) != nil {
		return nil
	}
	outlined := f.newKernel(loop, enclosing, d)
	if marked {
		k.problems = append(k.problems, f.problems...)
	}
	if outlined == nil {
		return nil
	}
	// An outer histogram takes its updates from any thread.
	outlined.accumulators = slices.DeleteFunc(outlined.accumulators, func(a *accumulator) bool { return k.histogramOf(a.target) != nil })
	return &innerLoop{outlined, marked}
}

// canShare reports whether splitting in into strands leaves the iteration's meaning, rounding aside.
func (k *kernel) canShare(in *innerLoop) bool {
	a := in.outermost()
	if k.isOrdered() || in.isOrdered() || k.isOnWayOut(a.loop) || k.annotated.Each && k.Reduce || !in.isCountable() || in.mayBeRecovered() {
		return false
	}
	if k.mayMoveBound(in) || slices.ContainsFunc(in.accumulators, func(a *accumulator) bool { return !k.canLend(in, a) }) {
		return false
	}
	for _, target := range in.written {
		accumulated := slices.ContainsFunc(in.accumulators, func(a *accumulator) bool { return a.isUpdatedAt(target) })
		if !accumulated && k.histogramOf(target) == nil && in.isCommon(target) {
			return false
		}
	}
	return true
}

func (a *accumulator) isUpdatedAt(target ast.Expr) bool {
	return slices.ContainsFunc(a.updates, func(u *update) bool { return u.target == target })
}

// isCommon reports whether several of the loop's iterations may assign target.
func (in *innerLoop) isCommon(target ast.Expr) bool {
	p := in.placeOf(target)
	return in.histogramOf(target) != nil || in.isShared(p) && p.isFixed()
}

// isCountable reports whether a few statements can count the loop's iterations, and number them.
func (in *innerLoop) isCountable() bool {
	a := in.outermost()
	if a.outlives || a.label != nil && in.isGotoTarget(a.label) || !in.isPredeclared("len", a.body.Lbrace) {
		return false
	}
	if a.span != nil {
		return true
	}
	if a.start == nil || len(a.init.(*ast.AssignStmt).Lhs) > 1 || in.inOrder != "" || a.offset != nil || a.test == token.NEQ || a.rises() == a.down {
		return false
	}
	cannotWrap := a.step == nil && !a.reachesBound()
	return cannotWrap || types.Identical(a.typ, types.Typ[types.Int])
}

func (c *clauses) rises() bool        { return c.test == token.LSS || c.test == token.LEQ }
func (c *clauses) reachesBound() bool { return c.test == token.LEQ || c.test == token.GEQ }

// mayBeRecovered reports whether the iteration could go on after a panic in the loop, and see how far it got.
func (in *innerLoop) mayBeRecovered() bool {
	for n := range ast.Preorder(in.enclosing[0]) {
		if _, defers := n.(*ast.DeferStmt); defers {
			return true
		}
	}
	for i, n := range in.enclosing[1:] {
		if call, ok := in.enclosing[i].(*ast.CallExpr); isFuncLit(n) && (!ok || call.Fun != n) {
			return true // whoever calls it may defer
		}
	}
	return false
}
