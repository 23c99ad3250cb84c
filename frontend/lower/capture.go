package lower

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// A variable of the annotated function that is declared outside the loop is
// Captured, however deeply the literal that uses it is nested. All other free
// variables are bound: their addresses are passed to the literal.

// captureOf is the free variable by which v enters the kernel, or nil if v is bound.
func (l *Lowerer) captureOf(v ssa.Value) *ssa.FreeVar {
	free, ok := v.(*ssa.FreeVar)
	switch {
	case !ok:
		return nil
	case l.onHost[free.Parent()]:
		return free
	}
	return l.captureOf(bindingOf(free))
}

// bindingOf is what the enclosing function binds v to, or nil if v is no literal's or that is in dead code.
func bindingOf(v *ssa.FreeVar) ssa.Value {
	literal := v.Parent()
	if literal.Parent() == nil {
		return nil
	}
	for _, user := range users(literal) {
		if closure, ok := user.(*ssa.MakeClosure); ok {
			return closure.Bindings[slices.Index(literal.FreeVars, v)]
		}
	}
	return nil
}

// boundVars are the free variables of fn that are passed to it.
func (l *Lowerer) boundVars(fn *ssa.Function) []*ssa.FreeVar {
	return slices.DeleteFunc(slices.Clone(fn.FreeVars), func(v *ssa.FreeVar) bool { return l.captureOf(v) != nil })
}

// passed picks, from the bindings of all of fn's free variables, those of its boundVars.
func (l *Lowerer) passed(fn *ssa.Function, bindings []ssa.Value) (picked []ssa.Value) {
	for _, v := range l.boundVars(fn) {
		picked = append(picked, bindings[slices.Index(fn.FreeVars, v)])
	}
	return picked
}

// capturedAddr is the address of a Captured variable. The stub hands it over by name, from where the loop stands.
func (f *function) capturedAddr(v *ssa.FreeVar) value {
	if !slices.Contains(f.roots, v.Parent()) {
		at := f.roots[0].Pos()
		_, visible := packageOf(v.Parent()).Scope().Innermost(at).LookupParent(v.Name(), at)
		if visible == nil || visible.Pos() != v.Pos() {
			return f.refuseValue(v, ir.Reason(fmt.Sprintf(hiddenCapture, v.Name())))
		}
	}
	return value{f.addr(f.capturedVar(v))}
}

// hostFunc is the function to which the annotated function binds the Captured
// variable at p, if it does so once and for all before the loop.
func (l *Lowerer) hostFunc(p ssa.Value) *ssa.Function {
	captured := l.captureOf(p)
	if captured == nil {
		return nil
	}
	for p = captured; ; {
		free, ok := p.(*ssa.FreeVar)
		if !ok {
			break
		}
		p = bindingOf(free)
	}
	variable, ok := p.(*ssa.Alloc)
	if !ok {
		return nil
	}
	stores, ok := storesTo(variable)
	if !ok || len(stores) != 1 || !l.precedesLoop(variable, stores[0]) {
		return nil
	}
	fn, _ := constantFunc(stores[0].Val)
	if fn == nil || fn.Parent() == nil && len(fn.FreeVars) > 0 || encloses(fn, l.roots[0]) {
		return nil // a method value's receiver is no variable
	}
	l.onHost[fn] = true
	return fn
}

// storesTo lists the assignments of the variable at p, in literals too, unless its address is taken.
func storesTo(p ssa.Value) (stores []*ssa.Store, ok bool) {
	for _, user := range users(p) {
		switch user := user.(type) {
		case *ssa.UnOp, *ssa.DebugRef:
		case *ssa.Store:
			if user.Val == p {
				return nil, false
			}
			stores = append(stores, user)
		case *ssa.MakeClosure:
			literal := user.Fn.(*ssa.Function)
			more, ok := storesTo(literal.FreeVars[slices.Index(user.Bindings, p)])
			if !ok || literal.Parent() == nil {
				return nil, false
			}
			stores = append(stores, more...)
		default:
			return nil, false
		}
	}
	return stores, true
}

// precedesLoop reports whether store runs straight after each declaration of
// variable, and before the loop. The variables that its value binds are then those that the loop sees.
func (l *Lowerer) precedesLoop(variable *ssa.Alloc, store *ssa.Store) bool {
	return store.Block() == variable.Block() && store.Pos() < l.roots[0].Pos()
}

func encloses(outer, fn *ssa.Function) bool {
	return fn != nil && (fn == outer || encloses(outer, fn.Parent()))
}
