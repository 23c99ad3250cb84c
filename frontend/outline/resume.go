package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/cfg"
)

// After an early exit, bins may hold the terms of later iterations. This file follows
// the function from where it resumes, to find out whether it could tell.

// mayBeUsedAfter reports whether the function may read a once the loop is left by x.
func (k *kernel) mayBeUsedAfter(x *exit, a total) bool {
	a = k.underAllNames(a)
	if k.outlivesLiteral(a) || k.mayBeUsedUnseen(a) {
		return true
	}
	if used, replaced := k.firstAccess(asNodes(x.stmts), a); used || replaced {
		return used
	}
	reached := k.landings(x)
	for i := 0; i < len(reached); i++ {
		used, replaced := k.firstAccess(reached[i].Nodes, a)
		if used {
			return true
		}
		for _, next := range reached[i].Succs {
			if !replaced && !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return false
}

// outlivesLiteral reports whether the loop stands in a func literal whose callers, which are not followed, can reach a.
func (k *kernel) outlivesLiteral(a total) bool {
	body := k.bodyAround()
	isOuter := func(v *types.Var) bool { return v == nil || !within(v.Pos(), body) }
	return body != k.decl.Body && (isOuter(a.place.root) || slices.ContainsFunc(a.relatives, isOuter))
}

// mayBeUsedUnseen reports whether a is known to code that may run at any time after the loop: a
// call that is deferred or has a goroutine, or a func literal that has been handed on by then.
func (k *kernel) mayBeUsedUnseen(a total) (may bool) {
	reached := k.outermost().loop.End()
	if i := slices.IndexFunc(k.enclosing, IsLoop); i >= 0 {
		reached = k.enclosing[i].End()
	}
	for n := range ast.Preorder(k.bodyAround()) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO && k.info.Uses[jump.Label].Pos() < reached {
			reached = max(reached, jump.End())
		}
	}
	ast.Inspect(k.bodyAround(), func(n ast.Node) bool {
		switch n.(type) {
		case *ast.DeferStmt, *ast.GoStmt:
			may = may || slices.ContainsFunc(k.reads(n), a.shows) || k.isShownByCallee(n, a)
		case *ast.FuncLit:
			may = may || n.Pos() < reached && !within(n.Pos(), k.body) && k.isShownByCallee(n, a)
		}
		return !may
	})
	return may
}

// underAllNames is a, shown also by the other variables that may lead to it.
func (k *kernel) underAllNames(a total) total {
	shows, binKinds := a.shows, kindsOf(k.info.TypeOf(a.target))
	a.relatives = k.lineage().relatives(a.place.root)
	a.shows = func(m mention) bool {
		if !slices.Contains(a.relatives, m.place.root) {
			return shows(m)
		}
		t := k.info.TypeOf(m.expr)
		return (mayRefer(t) || kindsOf(t)&binKinds != 0) && !k.isMeasured(m) && !k.isCleared(m)
	}
	return a
}

// landings is the blocks in which the function goes on after x.
func (k *kernel) landings(x *exit) (blocks []*cfg.Block) {
	mayReturn := func(call *ast.CallExpr) bool { return builtin(k.info, call) != "panic" }
	for _, b := range cfg.New(k.bodyAround(), mayReturn).Blocks {
		if !slices.ContainsFunc(x.jumps, func(s ast.Stmt) bool { return k.landsIn(s, b) }) {
			continue
		}
		if len(b.Nodes) == 1 && len(b.Succs) == 2 && b.Succs[0].Kind == cfg.KindIfThen && k.signals(x, b.Nodes[0].(ast.Expr)) {
			b = b.Succs[0]
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// bodyAround is that of the function which a return in the loop ends.
func (k *kernel) bodyAround() *ast.BlockStmt {
	for _, n := range slices.Backward(k.enclosing) {
		if literal, ok := n.(*ast.FuncLit); ok {
			return literal.Body
		}
	}
	return k.decl.Body
}

// landsIn reports whether a statement that leaves the loop goes on in b.
func (k *kernel) landsIn(s ast.Stmt, b *cfg.Block) bool {
	jump, ok := s.(*ast.BranchStmt)
	if !ok {
		return false
	}
	if jump.Tok == token.GOTO {
		return b.Kind == cfg.KindLabel && b.Stmt.Pos() == k.info.Uses[jump.Label].Pos()
	}
	target := k.outermost().loop
	for _, n := range k.enclosing {
		if labelled, ok := n.(*ast.LabeledStmt); ok && hasLabel(jump) && labelled.Label.Name == jump.Label.Name {
			target = labelled.Stmt
		}
	}
	kinds := []cfg.BlockKind{cfg.KindForDone, cfg.KindRangeDone, cfg.KindSwitchDone, cfg.KindSelectDone}
	if jump.Tok == token.CONTINUE {
		kinds = []cfg.BlockKind{cfg.KindForPost, cfg.KindForLoop, cfg.KindForBody, cfg.KindRangeLoop}
	}
	return b.Stmt == target && slices.Contains(kinds, b.Kind)
}

// firstAccess says what consecutive nodes do first: read a, or give it a new value.
func (k *kernel) firstAccess(nodes []ast.Node, a total) (used, replaced bool) {
	for _, n := range nodes {
		if within(n.Pos(), k.body) && !k.isOnWayOut(n) { // the loop itself only adds to it
			continue
		}
		targets := k.assignees(n)
		isRead := func(m mention) bool { return a.shows(m) && !slices.Contains(targets, m.expr) }
		if slices.ContainsFunc(k.reads(n), isRead) || k.isShownByCallee(n, a) || k.returnsUnnamed(n, a) {
			return true, false
		}
		if k.replaces(n, a) {
			return false, true
		}
	}
	return false, false
}

// replaces reports whether n clears a, or gives new bins to the one variable that leads to it.
func (k *kernel) replaces(n ast.Node, a total) bool {
	leadsThere := func(e ast.Expr) bool {
		p := k.placeOf(e)
		return len(p.steps) < len(a.place.steps) && p.contains(a.place)
	}
	if s, ok := n.(*ast.ExprStmt); ok {
		call, ok := s.X.(*ast.CallExpr)
		if !ok || builtin(k.info, call) != "clear" || !leadsThere(call.Args[0]) {
			return false
		}
		clearsBins := k.placeOf(call.Args[0]).indirections()+1 == a.place.indirections() // and not a table of their rows
		return clearsBins || len(a.relatives) == 0
	}
	return len(a.relatives) == 0 && (within(a.place.root.Pos(), n) || slices.ContainsFunc(k.assignees(n), leadsThere))
}

// isShownByCallee reports whether a func literal or function that n calls names a.
func (k *kernel) isShownByCallee(n ast.Node, a total) bool {
	code := k.storesOf(n).extents[1:]
	for inner := range ast.Preorder(n) {
		if isFuncLit(inner) {
			code = append(code, inner)
		}
	}
	return slices.ContainsFunc(code, func(callee ast.Node) bool { return slices.ContainsFunc(k.reads(callee), a.shows) })
}

func asNodes(list []ast.Stmt) (nodes []ast.Node) {
	for _, s := range list {
		nodes = append(nodes, s)
	}
	return nodes
}
