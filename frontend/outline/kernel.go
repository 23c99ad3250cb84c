package outline

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/frontend/directive"
	"github.com/gokernel/gokernel/ir"
)

// A kernel is the outline of a kernel loop.
type kernel struct {
	*function
	directive.Directive
	index int

	axes      []*axis           // outermost first
	body      *ast.BlockStmt    // the innermost's
	continues []*ast.BranchStmt // those of the innermost

	written     []ast.Expr              // what the loop assigns to
	definitions map[*types.Var]ast.Expr // the first values of the variables declared in it

	accumulators []*accumulator
}

// newKernel is nil if the loop is refused.
func (f *function) newKernel(loop ast.Stmt, label *ast.LabeledStmt, d directive.Directive) *kernel {
	outer, problem := f.newAxis(loop, label)
	if problem != nil {
		f.refuse(problem.at.Pos(), "%s", problem.text)
		return nil
	}
	before := len(f.problems)
	k := &kernel{function: f, Directive: d, index: len(f.kernels), axes: []*axis{outer}, body: outer.body}
	k.survey()
	k.refuseExits()
	k.refuseChangingBounds()
	k.collapse()
	k.continues = k.continuesOf(k.innermost())
	if len(f.problems) == before {
		k.findAccumulators()
	}
	if len(f.problems) > before {
		return nil
	}
	return k
}

func (k *kernel) outermost() *axis { return k.axes[0] }
func (k *kernel) innermost() *axis { return k.axes[len(k.axes)-1] }

func (k *kernel) survey() {
	k.definitions = map[*types.Var]ast.Expr{}
	define := func(name ast.Expr, value ast.Expr) {
		if id, ok := name.(*ast.Ident); ok {
			if v, ok := k.info.Defs[id].(*types.Var); ok {
				k.definitions[v] = value
			}
		}
	}
	for n := range ast.Preorder(k.body) {
		k.written = append(k.written, k.assignees(n)...)
		switch n := n.(type) {
		case *ast.AssignStmt:
			if len(n.Lhs) == len(n.Rhs) {
				for i, name := range n.Lhs {
					define(name, n.Rhs[i])
				}
			}
		case *ast.ValueSpec:
			if len(n.Names) == len(n.Values) {
				for i, name := range n.Names {
					define(name, n.Values[i])
				}
			}
		}
	}
}

// isPrivate reports whether each iteration has its own obj.
func (k *kernel) isPrivate(obj types.Object) bool {
	return obj.Pkg() == k.pkg.Types && within(obj.Pos(), k.outermost().body) ||
		slices.ContainsFunc(k.axes, func(a *axis) bool { return obj == a.counter || a.span != nil && obj == a.value })
}

// isSteady reports whether nothing can change v, or a part of it, while the loop runs.
func (k *kernel) isSteady(v *types.Var) bool {
	return !isGlobal(v) && !k.exposed[v] && !slices.ContainsFunc(k.written, func(e ast.Expr) bool { return holder(k.info, e) == v })
}

// isInvariant reports whether e names nothing that is an iteration's own or that the loop assigns.
func (k *kernel) isInvariant(e ast.Expr) bool {
	for _, obj := range k.mentions(e) {
		if k.isPrivate(obj) || slices.ContainsFunc(k.written, func(e ast.Expr) bool { return variable(k.info, e) == obj }) {
			return false
		}
	}
	return true
}

// readsMemory reports whether a store that the outline cannot see could change the invariant e.
func (k *kernel) readsMemory(e ast.Expr) bool {
	if k.isConstant(e) {
		return false
	}
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.Ident:
			if v := variable(k.info, n); v != nil && (!k.isSteady(v) || is[*types.Map](v.Type()) || is[*types.Chan](v.Type())) {
				return true
			}
		case *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
			if holder(k.info, n.(ast.Expr)) == nil {
				return true
			}
		}
	}
	return k.runsCode(e)
}

func (k *kernel) refuseChangingBounds() {
	a := k.outermost()
	for _, e := range a.repeated() {
		if k.isMentioned(a.counter, e) {
			k.refuse(a.loop.Pos(), "this loop cannot be counted, since %s changes with its counter; use a fixed bound and step%s", k.spelling(e), leaveOnHost)
		} else if store := k.storeThatChanges(e); store != nil {
			k.refuse(store.Pos(), "assigning %s changes %s in the loop's header, so the loop cannot be counted; use a fixed bound and step",
				k.spelling(store), k.spelling(e))
		}
	}
}

// storeThatChanges is an assignment in the loop that certainly changes what e reads, or nil.
func (k *kernel) storeThatChanges(e ast.Expr) ast.Expr {
	for _, read := range k.reads(e) {
		for _, store := range k.written {
			if p := k.placeOf(store); p.contains(read.place) || read.place.holds(p) {
				return store
			}
		}
	}
	return nil
}

// collapse adds the inner loops that dims= asks for, as far as they form a box.
// The others stay inside the iteration, which the author's promise allows too.
func (k *kernel) collapse() {
	body, box := k.body, true
	for depth := 1; depth < k.Dims; depth++ {
		loop, label, inner := nestedLoop(body)
		if loop == nil {
			k.refuse(k.outermost().loop.Pos(), "dims=%d needs that many directly nested loops, and this nest has %d; lower dims=", k.Dims, depth)
			return
		}
		a, problem := k.newAxis(loop, label)
		if box = box && len(body.List) == 1 && problem == nil && k.canJoin(a); box {
			k.axes, k.body = append(k.axes, a), a.body
		}
		body = inner
	}
}

// nestedLoop finds the loop among body's own statements that starts the deepest nest.
func nestedLoop(body *ast.BlockStmt) (loop ast.Stmt, label *ast.LabeledStmt, inner *ast.BlockStmt) {
	for _, s := range body.List {
		labeled, _ := s.(*ast.LabeledStmt)
		if labeled != nil {
			s = labeled.Stmt
		}
		switch s := s.(type) {
		case *ast.ForStmt:
			loop, label, inner = s, labeled, s.Body
		case *ast.RangeStmt:
			loop, label, inner = s, labeled, s.Body
		default:
			continue
		}
		if deeper, _, _ := nestedLoop(inner); deeper != nil {
			break
		}
	}
	return loop, label, inner
}

// canJoin reports whether a runs the same iterations every time, each of which could be started by itself.
func (k *kernel) canJoin(a *axis) bool {
	if a.clauses != nil && (a.start == nil || len(a.init.(*ast.AssignStmt).Lhs) > 1) {
		return false
	}
	if a.clauses != nil && a.offset != nil && k.isConstant(a.start) && !types.Identical(a.typ, types.Typ[types.Int]) {
		return false // the sum of two constants may not wrap
	}
	if a.span != nil && !a.integer && (a.array != nil && k.runsCode(a.operand) || !k.isPredeclared("len", a.body.Lbrace)) {
		return false
	}
	for _, e := range slices.Concat(a.initial(), a.repeated()) {
		if !k.isInvariant(e) || k.isMentioned(a.counter, e) || k.storeThatChanges(e) != nil {
			return false
		}
	}
	if len(k.exits(a)) > 0 {
		return false
	}
	// Every iteration of the nest loads the outer loop's element anew.
	outer := k.innermost()
	if outer.counter != nil && k.exposed[outer.counter] {
		return false
	}
	if outer.span == nil || outer.value == nil {
		return true
	}
	elements := k.placeOf(outer.operand)
	return k.isSteady(outer.value) && !slices.ContainsFunc(k.written, func(e ast.Expr) bool {
		p := k.placeOf(e)
		return elements.contains(p) && !is[*types.Slice](outer.value.Type()) && !is[*types.Pointer](outer.value.Type())
	})
}

// isPredeclared reports whether name has Go's own meaning at pos.
func (f *function) isPredeclared(name string, pos token.Pos) bool {
	return f.lookup(name, pos) == types.Universe.Lookup(name)
}

func (f *function) lookup(name string, pos token.Pos) types.Object {
	_, obj := f.scope.Innermost(pos).LookupParent(name, pos)
	return obj
}

// isExact reports whether every grouping of the loop's terms gives the same bits.
func (k *kernel) isExact() bool {
	return !slices.ContainsFunc(k.accumulators, func(a *accumulator) bool { return !a.isExact() })
}

func (k *kernel) literalNames() literalNames {
	suffix := fmt.Sprintf("%d_%s", k.index, symbol(qualified(k.decl, k.decl.Name.Name)))
	return literalNames{"gokernelIterate" + suffix, "gokernelSeed" + suffix, "gokernelCombine" + suffix}
}

// describe is the loop in one instance of its function.
func (k *kernel) describe(prefix string, typeArgs []types.Type) *Loop {
	l := &Loop{
		Name:     fmt.Sprintf("%s_loop%d", prefix, k.index+1),
		Pos:      k.fset.Position(k.outermost().loop.Pos()),
		Exact:    k.accumulators != nil && k.isExact(),
		literals: k.literalNames(),

		Reduce: k.Reduce, Unchecked: k.Unchecked, FastMath: k.FastMath,
	}
	for _, a := range k.axes {
		l.Axes = append(l.Axes, k.describeAxis(a, typeArgs))
	}
	for _, a := range k.accumulators {
		for _, u := range a.updates {
			if u.speculatedFrom < u.speculatedTo {
				l.Speculated = append(l.Speculated, ir.Span{From: k.fset.Position(u.speculatedFrom), To: k.fset.Position(u.speculatedTo)})
			}
		}
	}
	return l
}
