package outline

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/runtime/plan"
)

// A kernel loop may have a collapsed twin, for which some of its inner loops are further axes. An iteration of the twin is
// one of the kernel loop in which each of those loops makes a single trip. So the code around them is repeated, and the
// loops between them keep their order. The text shows that trips share no variable; that they share no memory is for the runtime to prove.

// minAxis is the least constant number of trips that is better spread over threads than unrolled.
const minAxis = 16

// findCollapsed numbers the twins after all other loops.
func (f *function) findCollapsed() {
	for _, k := range f.kernels {
		if !k.takesAnyOrder() {
			continue
		}
		twin := new(*k)
		twin.index, twin.inner = len(f.planned()), nil
		for a := twin.nextAxis(); a != nil; a = twin.nextAxis() {
			twin.axes, twin.unpromised = append(slices.Clip(twin.axes), a), twin.unpromised+1
		}
		if twin.unpromised > 0 {
			k.collapsed = twin
		}
	}
}

// isOptional reports whether k only stands in for other loops, on a device, where the runtime proves that right.
func (k *kernel) isOptional() bool { return k.fusion != nil || k.unpromised > 0 }

// promised is the axes around k's body. The others are loops in it.
func (k *kernel) promised() []*axis { return k.axes[:len(k.axes)-k.unpromised] }

// takesAnyOrder reports whether all iterations run, and how they are grouped cannot be told from what they accumulate.
func (k *kernel) takesAnyOrder() bool {
	return k.inOrder == "" && k.leaving == nil && !k.isOrdered() && k.isExact() &&
		!slices.ContainsFunc(k.axes, func(a *axis) bool { return a.outlives }) &&
		!slices.ContainsFunc(k.histograms, func(h *histogram) bool { return !isInteger(h.typ) || k.mapOf(h.update) != nil }) &&
		(k.FastMath || !slices.ContainsFunc(k.inner, func(in *innerLoop) bool { return !in.isExact() }))
}

// nextAxis is the first loop inside the innermost axis that could be one too, or nil.
func (k *kernel) nextAxis() (next *axis) {
	if len(k.axes) == plan.MaxAxes {
		return nil
	}
	walkOwn(k.innermost(), func(n ast.Node, stack []ast.Node) {
		// Ties, and operators that do not commute, need the iterations in the plain loops' order.
		if next != nil || !IsLoop(n) || k.accumulators != nil && slices.ContainsFunc(stack[1:], IsLoop) {
			return
		}
		label, _ := stack[len(stack)-1].(*ast.LabeledStmt)
		if a, problem := k.newAxis(n.(ast.Stmt), label); problem == nil && k.hasFreeTrips(a) && k.writesBy(a) && k.mayRepeatAround(a) {
			next = a
		}
	})
	return next
}

// hasFreeTrips reports whether the host can count a's trips for all iterations, and they may be many.
func (k *kernel) hasFreeTrips(a *axis) bool {
	if a.outlives || a.label != nil && k.isGotoTarget(a.label) || !k.canJoin(a) ||
		slices.ContainsFunc(slices.Concat(a.initial(), a.repeated()), func(e ast.Expr) bool { return k.runsCode(e) }) {
		return false
	}
	if a.span != nil && a.array != nil {
		return a.array.Len() >= minAxis
	}
	isSmall := func(e ast.Expr) bool {
		return k.isConstant(e) && constant.Compare(k.info.Types[e].Value, token.LSS, constant.MakeInt64(minAxis))
	}
	if a.span != nil {
		return !isSmall(a.operand)
	}
	return !isSmall(a.start) || !isSmall(a.bound)
}

// writesBy reports whether each trip of a seems to write places of its own, and the code around a only its own variables.
func (k *kernel) writesBy(a *axis) bool {
	for _, target := range k.written {
		v, inside := holder(k.info, target), within(target.Pos(), a.body)
		accumulated := k.histogramOf(target) != nil || slices.ContainsFunc(k.accumulators, func(x *accumulator) bool { return x.isUpdatedAt(target) })
		switch {
		case v != nil && k.isPrivate(v):
			if inside && !within(v.Pos(), a.loop) {
				return false
			}
		case !inside, !accumulated && !k.variesWith(target, a):
			return false
		}
	}
	for n := range ast.Preorder(a.body) {
		if s, ok := n.(*ast.ExprStmt); ok && !k.variesWith(s, a) {
			return false
		}
	}
	return true
}

// variesWith reports whether n is computed from a's variables.
func (k *kernel) variesWith(n ast.Node, a *axis) bool {
	sources := []ast.Node{n}
	for i := 0; i < len(sources); i++ {
		for _, obj := range k.mentions(sources[i]) {
			v, ok := obj.(*types.Var)
			if ok && (v == a.counter || a.span != nil && v == a.value) {
				return true
			}
			if definition := k.definitions[v]; definition != nil && !slices.Contains(sources, ast.Node(definition)) {
				sources = append(sources, definition)
			}
		}
	}
	return false
}

// mayRepeatAround reports whether the code around a is cheap, and makes no memory that a's trips could share.
func (k *kernel) mayRepeatAround(a *axis) bool {
	for _, obj := range k.mentions(k.body) {
		if v, ok := obj.(*types.Var); ok && k.isPrivate(v) && k.exposed[v] && !within(v.Pos(), a.body) {
			return false
		}
	}
	may := true
	ast.Inspect(k.body, func(n ast.Node) bool {
		if n == a.loop {
			return false
		}
		switch n := n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			may = may && within(a.loop.Pos(), n)
		case *ast.FuncLit:
			may = false
		case *ast.UnaryExpr:
			_, allocates := ast.Unparen(n.X).(*ast.CompositeLit)
			may = may && !allocates
		case *ast.CompositeLit:
			may = may && k.holdsNumbers(n)
		case *ast.CallExpr:
			may = may && k.holdsNumbers(n) && k.isArithmetic(n)
		}
		return may
	})
	return may
}

func (f *function) holdsNumbers(e ast.Expr) bool {
	t := f.info.TypeOf(e)
	return !is[*types.Tuple](t) && kindsOf(t)&^numberKinds == 0
}

// singleTrip turns the loop of an axis into a literal that runs its body once, for the counter given.
func (r rendering) singleTrip(a *axis, count string) []edit {
	from, opening := a.loop.Pos(), "func() {\n"+r.bind(a, count)
	if a.label != nil {
		from = a.label.Pos()
	}
	if a.counter != nil && r.isMentioned(a.counter, r.body) {
		opening += fmt.Sprintf("_ = %s\n", a.counter.Name())
	}
	edits := []edit{{from, a.body.Lbrace, anchor(a.loop.Pos(), opening)}, {a.body.Rbrace, a.body.End(), at(a.body.Rbrace, "}}()")}}
	for _, jump := range continuesOf(a) {
		edits = append(edits, replace(jump, "return"))
	}
	return edits
}
