package outline

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/frontend/directive"
)

// A kernel is the outline of a kernel loop.
type kernel struct {
	*function
	directive.Directive
	index int

	enclosing []ast.Node       // what is around the loop, from the function's body
	signature *types.Signature // of the function that a return in it ends

	axes      []*axis           // outermost first
	body      *ast.BlockStmt    // the innermost's
	continues []*ast.BranchStmt // those of the innermost
	leaving   []ast.Stmt        // the returns and jumps that end the outermost
	exits     []*exit
	stranded  []ast.Stmt // on the way out, but the host cannot be handed what they use

	copied  []*types.Var // the header's other variables of which each iteration needs its own
	inOrder string       // why the loop always runs as written, if it does

	written     []ast.Expr              // what the loop assigns to
	definitions map[*types.Var]ast.Expr // the first values of the variables declared in it

	accumulators []*accumulator
	histograms   []*histogram
	inner        []*innerLoop

	fusion     *fusion // set if this stands for several loops
	collapsed  *kernel // its twin with more axes, if it has one
	unpromised int     // in that twin, the number of those
}

// newKernel is nil if the loop is refused.
func (f *function) newKernel(loop ast.Stmt, enclosing []ast.Node, d directive.Directive) *kernel {
	label, _ := enclosing[len(enclosing)-1].(*ast.LabeledStmt)
	outer, problem := f.newAxis(loop, label)
	if problem != nil {
		f.refuse(problem.at.Pos(), "%s", problem.text)
		return nil
	}
	before := len(f.problems)
	k := &kernel{function: f, Directive: d, index: len(f.kernels), axes: []*axis{outer}, body: outer.body}
	k.enclosing, k.signature, k.leaving = slices.Clone(enclosing), f.signatureAround(enclosing), f.jumpsOutOf(outer)
	k.survey()
	k.refuseDefers()
	k.reviewHeader()
	if k.recovers(loop) && slices.ContainsFunc(enclosing, isFuncLit) {
		k.inOrder = "the loop calls recover, in a func literal that may be deferred"
	}
	k.collapse()
	k.continues = continuesOf(k.innermost())
	k.findExits()
	k.reviewIterators()
	k.refuseChangingBounds()
	if len(f.problems) == before {
		k.findHistograms()
	}
	if len(f.problems) == before {
		k.refuseMapWrites()
	}
	if len(f.problems) == before {
		k.findAccumulators()
		k.refuseUsesAfterExit()
		k.reviewTermObjects()
	}
	if len(f.problems) > before {
		return nil
	}
	return k
}

func (f *function) signatureAround(enclosing []ast.Node) *types.Signature {
	for _, n := range slices.Backward(enclosing) {
		if literal, ok := n.(*ast.FuncLit); ok {
			return f.info.TypeOf(literal).(*types.Signature)
		}
	}
	return f.info.Defs[f.decl.Name].Type().(*types.Signature)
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
	return !isGlobal(v) && !k.exposed[v] && !slices.ContainsFunc(k.written, func(e ast.Expr) bool { return k.possibleHolder(e) == v })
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
			if v := variable(k.info, n); v != nil && (!k.isSteady(v) || canBe[*types.Map](v.Type()) || canBe[*types.Chan](v.Type())) {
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
			if p := k.placeOf(store); !k.isOnWayOut(store) && (p.contains(read.place) || read.place.holds(p)) {
				return store
			}
		}
	}
	return nil
}

// isExact reports whether every grouping of the loop's partial results gives the same bits.
func (k *kernel) isExact() bool { return areExact(k.reduced()) }
