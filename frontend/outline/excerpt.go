package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// An excerpt is the actions of a loop's body that decide the terms of some scans: a backward
// slice. The CPU runs it ahead of the iterations, so it must have no other effect. The text
// shows its assignments; for what its calls do, the passes set plan.Loop.TermsWrite.
type excerpt struct {
	*kernel
	all   []*action
	kept  map[*action]bool
	scans []*accumulator
	read  []*accumulator // the other scans whose running values it uses

	enclosed map[types.Object]bool // named in a func literal
	jumbled  bool                  // a goto may run the text out of order
}

// excerptFor is nil if the terms cannot be had without an effect, or without the scans' own values.
func (k *kernel) excerptFor(scans []*accumulator) *excerpt {
	x := &excerpt{kernel: k, all: k.actions(), kept: map[*action]bool{}, scans: scans, enclosed: map[types.Object]bool{}}
	for n := range ast.Preorder(k.body) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
			x.jumbled = true
		} else if isFuncLit(n) {
			for _, obj := range k.mentions(n) {
				x.enclosed[obj] = true
			}
		}
	}
	x.keepUpdates(scans...)
	for _, a := range x.all {
		if isWiring(a.Node) {
			x.keep(a)
		}
	}
	if !x.isSound() {
		return nil
	}
	return x.guarded()
}

// isWiring reports whether n is a label, or a jump that has one or falls through. Go wants all of them used.
func isWiring(n ast.Node) bool {
	jump, isJump := n.(*ast.BranchStmt)
	_, isLabel := n.(*ast.LabeledStmt)
	return isLabel || isJump && (hasLabel(jump) || jump.Tok == token.FALLTHROUGH)
}

// guarded adds the exits and panics that may keep the excerpt from a loop without end. It is nil if a for statement would lack one.
func (x *excerpt) guarded() *excerpt {
	for _, guard := range x.all {
		follows := func(a *action) bool { return x.kept[a] && x.precedes(guard, a) }
		mayLoop := func(a *action) bool { return follows(a) && (a.loop != nil || x.callsOut(a)) }
		maySpin := func(a *action) bool { return follows(a) && x.isUncounted(a) }
		isVital := !x.kept[guard] && x.mayRejectValue(guard) && slices.ContainsFunc(x.all, maySpin)
		isUseful := x.isGuard(guard) && slices.ContainsFunc(x.all, mayLoop)
		if !isVital && !isUseful {
			continue
		}
		trial := *x
		trial.kept, trial.read = maps.Clone(x.kept), slices.Clone(x.read)
		if trial.keep(guard); len(trial.read) == len(x.read) && trial.isSound() {
			x = &trial
		} else if isVital {
			return nil
		}
	}
	return x
}

// isGuard reports whether a is an exit, or a call that is made for its effect, as panic is.
func (x *excerpt) isGuard(a *action) bool {
	switch a.Node.(type) {
	case *ast.ExprStmt, *exit:
		return true
	}
	return false
}

// mayRejectValue reports whether a may end the loop because of some value, and not just for a slice that is short of the counter.
func (x *excerpt) mayRejectValue(a *action) bool {
	for n := range a.nodes() {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			if (n.Op == token.QUO || n.Op == token.REM) && !x.isConstant(n.Y) {
				return true
			}
		case *ast.IndexExpr:
			if !x.isConstant(n.Index) && !x.follows(n.Index, x.outermost().counter) {
				return true
			}
		}
	}
	return x.isGuard(a) || x.callsOut(a)
}

// isUncounted reports whether a is a for statement whose header does not show that it ends.
func (x *excerpt) isUncounted(a *action) bool {
	loop, ok := a.Node.(*ast.ForStmt)
	if !ok {
		return false
	}
	_, counts := loop.Post.(*ast.IncDecStmt)
	test, _ := loop.Cond.(*ast.BinaryExpr)
	return !counts || test == nil || test.Op == token.NEQ || test.Op == token.EQL
}

func (x *excerpt) keepUpdates(scans ...*accumulator) {
	for _, scan := range withCompanions(scans...) {
		for _, a := range x.all {
			if slices.ContainsFunc(scan.updates, func(u *update) bool { return a.covers(u.target.Pos()) }) {
				x.keep(a)
			}
		}
	}
}

// keep adds a, and all that decides whether it runs and with which values.
func (x *excerpt) keep(a *action) {
	if a == nil || x.kept[a] {
		return
	}
	x.kept[a] = true
	x.keep(a.parent)
	for _, other := range x.all {
		if x.precedes(other, a) && (x.skips(other, a) || x.feeds(other, a)) {
			x.keep(other)
		}
	}
	for _, scan := range x.accumulators {
		leader := x.leader(scan)
		if slices.ContainsFunc(scan.readings, func(e ast.Expr) bool { return a.covers(e.Pos()) }) && !slices.Contains(x.read, leader) {
			x.read = append(x.read, leader)
			x.keepUpdates(leader)
		}
	}
}

// precedes reports whether a may run before b in one iteration.
func (x *excerpt) precedes(a, b *action) bool {
	return x.jumbled || a.Pos() < b.Pos() || a.loop != nil && a.loop == b.loop || a.Node == b.Node && x.callsOut(a)
}

// skips reports whether a is a break or continue, and b is in the statement that it leaves.
func (x *excerpt) skips(a, b *action) bool {
	jump, ok := a.Node.(*ast.BranchStmt)
	if !ok {
		return false
	}
	left := a.parent
	for left != nil && !catches(left.Node, jump) {
		left = left.parent
	}
	return left == nil || within(b.Pos(), left)
}

// feeds reports whether a may declare or change something of the iteration's own that b uses.
func (x *excerpt) feeds(a, b *action) bool {
	used := x.privates(b)
	if slices.ContainsFunc(used, func(obj types.Object) bool {
		return a.covers(obj.Pos()) || slices.ContainsFunc(a.targets, func(e ast.Expr) bool { return holder(x.info, e) == obj })
	}) {
		return true
	}
	return slices.ContainsFunc(used, x.isTangled) && x.changesTangle(a)
}

// isTangled reports whether obj may share memory with other variables of the iteration. All such memory counts as one.
func (x *excerpt) isTangled(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && (x.exposed[v] || x.enclosed[v] || !isPlainData(v.Type()))
}

func (x *excerpt) changesTangle(a *action) bool {
	return x.callsOut(a) && slices.ContainsFunc(x.privates(a), x.isTangled) || slices.ContainsFunc(a.targets, func(e ast.Expr) bool {
		if v := holder(x.info, e); v != nil {
			return x.isPrivate(v) && (x.exposed[v] || x.enclosed[v])
		}
		return !x.isShared(x.traced(e)) && !isBlankTarget(e)
	})
}

func isBlankTarget(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return ok && isBlank(id)
}

// isSound reports whether the excerpt changes only its own variables and scans, and misses no write that it would read.
func (x *excerpt) isSound() bool {
	if slices.ContainsFunc(x.read, func(a *accumulator) bool { return slices.Contains(x.scans, a) }) {
		return false
	}
	followed := withCompanions(slices.Concat(x.scans, x.read)...)
	for _, a := range followed {
		if slices.ContainsFunc(a.updates, func(u *update) bool { return slices.ContainsFunc(u.stack, isFuncLit) }) {
			return false // its calls are not known
		}
	}
	isEffect := func(e ast.Expr) bool { return x.outlives(e) && !slices.Contains(followed, x.accumulatorAt(e)) }
	for a := range x.kept {
		misses := func(other *action) bool { return !x.kept[other] && x.precedes(other, a) && x.mayStoreFor(other, a) }
		if slices.ContainsFunc(a.targets, isEffect) || slices.ContainsFunc(x.all, misses) {
			return false
		}
	}
	return true
}

// outlives reports whether assigning to e plainly changes what is not the iteration's own.
func (x *excerpt) outlives(e ast.Expr) bool {
	if v := holder(x.info, e); v != nil {
		return !x.isPrivate(v)
	}
	return x.isShared(x.traced(e)) || x.histogramOf(e) != nil
}
