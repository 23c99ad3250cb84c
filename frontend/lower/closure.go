package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// resolve finds the function that calling v runs, with the values of its free
// variables. It returns nil if that is known only at run time.
func (l *Lowerer) resolve(v ssa.Value) (*ssa.Function, []ssa.Value) {
	if fn := l.hostFunc(loadOf(v)); fn != nil {
		return fn, nil
	}
	if fn := namedFunc(loadOf(v)); fn != nil {
		v = fn
	}
	return constantFunc(v)
}

// constantFunc is the function that v is, if it is a function or a closure, and its bindings.
func constantFunc(v ssa.Value) (*ssa.Function, []ssa.Value) {
	switch v := v.(type) {
	case *ssa.Function:
		return v, nil
	case *ssa.MakeClosure:
		return v.Fn.(*ssa.Function), v.Bindings
	case *ssa.ChangeType:
		return constantFunc(v.X)
	}
	return nil, nil
}

// namedFunc returns the function or closure for which the variable at p is only
// a name: it is assigned where it is declared, and afterwards only called.
func namedFunc(p ssa.Value) (fn ssa.Value) {
	v, ok := p.(*ssa.Alloc)
	if !ok || !isAssignedAtOnce(v) {
		return nil
	}
	for _, user := range users(v) {
		if store, ok := user.(*ssa.Store); ok && fn == nil && store.Addr == v {
			fn = store.Val
		} else if loadOf(user) == nil || !isOnlyCalled(user.(ssa.Value)) {
			return nil
		}
	}
	switch fn.(type) {
	case *ssa.Function, *ssa.MakeClosure:
		return fn
	}
	return nil
}

func isOnlyCalled(v ssa.Value) bool {
	return !slices.ContainsFunc(users(v), func(user ssa.Instruction) bool {
		call, ok := user.(*ssa.Call)
		return !ok || slices.Contains(call.Call.Args, v)
	})
}

// isOmitted reports whether p is a variable that needs no translation: the
// name of a function, or the list of deferred calls that go/ssa gives every function.
func isOmitted(p ssa.Value) bool {
	v, ok := p.(*ssa.Alloc)
	return ok && (v.Comment == "defer$stack" || namedFunc(v) != nil)
}

// leavesClosure reports whether store puts a closure in a package variable that
// is never given anything else, so that the closure would have to cross to the host.
func leavesClosure(store *ssa.Store) bool {
	storesClosure := func(store *ssa.Store) bool {
		fn, _ := constantFunc(unboxed(store.Val))
		return fn != nil && len(fn.FreeVars) > 0
	}
	g, ok := store.Addr.(*ssa.Global)
	if !ok || !storesClosure(store) {
		return false
	}
	g.Pkg.Build()
	return !slices.ContainsFunc(mentions(g), func(use ssa.Instruction) bool {
		other, ok := use.(*ssa.Store)
		return loadOf(use) == nil && (!ok || !storesClosure(other))
	})
}
