package outline

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strings"
)

func (h *hostCode) kernelAt(n ast.Node) *kernel {
	if i := slices.IndexFunc(h.kernels, func(k *kernel) bool { return k.outermost().loop == n }); i >= 0 {
		return h.kernels[i]
	}
	return nil
}

func (c claimer) loop(s ast.Stmt, g gap) {
	clauses, hasClauses := s.(*ast.ForStmt)
	switch k := c.kernelAt(s); {
	case k != nil:
		c.kernelLoop(k, g)
	case c.isHoistable(s):
		c.hoisted(s, g)
	case c.recovers(s): // which would stop working in the literals that steps need
		c.stuck = true
	case hasClauses:
		c.steppedFor(clauses, g)
	default:
		c.steppedRange(s.(*ast.RangeStmt), g)
	}
}

// recovers reports whether n calls recover, other than in a func literal.
func (f *function) recovers(n ast.Node) (does bool) {
	ast.Inspect(n, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		does = does || ok && builtin(f.info, call) == "recover"
		return !isFuncLit(n)
	})
	return does
}

// isHoistable reports whether a claim before a loop holds for all of it, and it defers nothing beyond that.
func (c claimer) isHoistable(loop ast.Stmt) bool {
	for n := range ast.Preorder(loop) {
		switch n := n.(type) {
		case *ast.DeferStmt:
			return false
		case *ast.CallExpr:
			if c.sharing[c.literalOf(n.Fun)] {
				return false
			}
		}
	}
	return !c.holdsKernel(loop)
}

// hoisted claims for a whole loop at once. Its branches that end the function run once at most, and claim for themselves.
func (c claimer) hoisted(loop ast.Stmt, g gap) {
	e := c.effectsOf(loop)
	var last []*ast.BlockStmt
	ast.Inspect(loop, func(n ast.Node) bool {
		if branch, ok := n.(*ast.IfStmt); ok && c.endsFunction(branch.Body) {
			e.skip[branch.Body], last = true, append(last, branch.Body)
		}
		return !isFuncLit(n) && !e.skip[n]
	})
	if filled := c.filled(loop); filled != nil {
		e.walk(filled)
		e.touchElements(filled, overwriting)
	} else {
		e.walk(loop)
	}
	c.before(loop, g, e)
	for _, block := range last {
		c.statements(block.List)
	}
}

// endsFunction reports whether the only ways out of a block are returns and panics.
func (c claimer) endsFunction(block *ast.BlockStmt) bool {
	for n := range ast.Preorder(block) {
		if _, jumps := n.(*ast.BranchStmt); jumps {
			return false
		}
	}
	if len(block.List) == 0 {
		return false
	}
	switch s := block.List[len(block.List)-1].(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		return ok && builtin(c.info, call) == "panic"
	}
	return false
}

// filled is x if the loop is like for i := range x { x[i] = 0 }, which stores to all of a slice and cannot stop half-way.
func (c claimer) filled(loop ast.Stmt) ast.Expr {
	s, ok := loop.(*ast.RangeStmt)
	if !ok || s.Tok != token.DEFINE || s.Value != nil || len(s.Body.List) != 1 || !is[*types.Slice](c.info.TypeOf(s.X)) || c.runsCode(s.X) {
		return nil
	}
	assign, ok := s.Body.List[0].(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 {
		return nil
	}
	if element, ok := assign.Lhs[0].(*ast.IndexExpr); !ok || !c.same(element.X, s.X) || !c.same(element.Index, s.Key) || c.isMentioned(variable(c.info, s.Key), element.X) {
		return nil
	}
	empty, isComposite := assign.Rhs[0].(*ast.CompositeLit)
	v := variable(c.info, assign.Rhs[0])
	if c.isConstant(assign.Rhs[0]) || isComposite && empty.Elts == nil || v != nil && !c.isShared(v) {
		return s.X
	}
	return nil
}

// steppedFor claims for each clause of a loop around kernel loops, whenever that is evaluated.
func (c claimer) steppedFor(s *ast.ForStmt, g gap) {
	if s.Init != nil {
		c.before(s, g, c.effectsOf(s.Init, s.Init))
	}
	for _, name := range c.info.Scopes[s].Names() { // Go copies these at every step
		c.stuck = c.stuck || c.isShared(c.info.Scopes[s].Lookup(name).(*types.Var))
	}
	if s.Cond != nil {
		if calls := c.calls(c.effectsOf(s.Cond, s.Cond), s.Cond.Pos()); calls != nil {
			c.stuck = c.stuck || !types.Identical(types.Default(c.info.TypeOf(s.Cond)), types.Typ[types.Bool])
			c.edits = append(c.edits, insert(s.Cond.Pos(), strings.Join(calls, " && ")+" && ("), insert(s.Cond.End(), ")"))
		}
	}
	if s.Post != nil {
		if calls := c.calls(c.effectsOf(s.Post, s.Post), s.Post.Pos()); calls != nil {
			c.edits = append(c.edits, insert(s.Post.Pos(), "func() {\n"+asStatements(s.Post.Pos(), calls)), insert(s.Post.End(), "\n}()"))
		}
	}
	c.statements(s.Body.List)
}

// steppedRange has a range statement around kernel loops get its values through the runtime, which claims at each step.
func (c claimer) steppedRange(s *ast.RangeStmt, g gap) {
	e := c.effectsOf(s)
	e.rangeOperand(s)
	c.before(s, g, e)
	for _, target := range c.assignees(s) {
		v := variable(c.info, target)
		c.stuck = c.stuck || v == nil || c.isShared(v)
	}
	wrap := func(function, open, shut string) {
		c.stuck = c.stuck || c.goVersion != "" && version.Compare(c.goVersion, "go1.23") < 0 // which cannot range over a func
		c.edits = append(c.edits, insert(s.X.Pos(), fmt.Sprintf("%s.%s(%s, %s", c.runtime(), function, c.name("call"), open)), insert(s.X.End(), shut+")"))
	}
	switch t := c.info.TypeOf(s.X); {
	case is[*types.Basic](t) || is[*types.Map](t) || is[*types.Array](t):
	case len(underlyingTypes(t)) > 1:
		c.stuck = true
	case is[*types.Signature](t):
		wrap("Iterator", "", "")
	case is[*types.Chan](t):
		wrap("Received", "", "")
	case isBlank(s.Value) || kindsOf(elementOf(pointee(t)))&numberKinds == 0:
	case is[*types.Slice](t):
		wrap("Elements", "", "")
	default:
		wrap("Elements", "(", ")[:]")
	}
	c.statements(s.Body.List)
}

// kernelLoop claims what a stub evaluates in order to describe a kernel loop to
// the runtime, and to leave it. The runtime claims the accumulators themselves.
func (c claimer) kernelLoop(k *kernel, g gap) {
	outer := k.outermost()
	e := c.effectsOf(outer.loop)
	if outer.clauses != nil {
		e.walk(outer.init)
	}
	for _, a := range cmp.Or(k.collapsed, k).axes {
		for _, x := range slices.Concat(a.initial(), a.repeated()) {
			if a.span != nil && a.array != nil && (a != outer || !(rendering{kernel: k}).needsSnapshot()) {
				e.locate(x)
			} else {
				e.walk(x)
			}
		}
	}
	var targets []ast.Expr
	for _, a := range k.accumulators {
		targets = append(targets, a.target)
	}
	for _, h := range k.histograms {
		targets = append(targets, present(k.mapOf(h.update))...)
	}
	for _, target := range targets {
		e.locate(target)
		for _, definition := range k.aliasesIn(target) {
			e.walk(definition)
		}
	}
	e.launches = nil // no kernel loop may run between this claim and the launch
	c.before(outer.loop, g, e)

	for _, x := range k.exits {
		e := c.effectsOf(outer.loop)
		for id := range c.mentions(outer.loop) { // what the iteration hands over may lead to any of these
			e.locate(id)
		}
		for _, p := range x.parcels {
			e.skip[p.result] = p.result != nil
		}
		for _, s := range x.stmts {
			e.walk(s)
		}
		c.exits[x] = asStatements(x.Pos(), e.claim(outer.body.Lbrace))
	}
}
