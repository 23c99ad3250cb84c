package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// reviewHeader finds what a three-clause loop does for each iteration besides counting.
func (k *kernel) reviewHeader() {
	a := k.outermost()
	if slices.ContainsFunc(a.repeated(), k.hasSideEffect) {
		k.inOrder = "the loop's header has a side effect"
	}
	// Each iteration starts with a copy of the variables that the one before left. Only a pointer or a closure can tell.
	for _, v := range k.declaredBy(a) {
		switch {
		case v == a.counter || !k.isMentioned(v, a.body) || !k.exposed[v] && (k.isSteady(v) || !k.isEnclosed(v)):
		case k.mayWrite(place{root: v}, v.Type()):
			k.inOrder = "each iteration passes its copy of " + v.Name() + " to the next"
		default:
			k.copied = append(k.copied, v)
		}
	}
}

// declaredBy is the variables that the first of a's three clauses declares.
func (f *function) declaredBy(a *axis) (all []*types.Var) {
	if a.clauses == nil {
		return nil
	}
	if init, ok := a.init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE {
		for _, name := range init.Lhs {
			if v := variable(f.info, name); v != nil {
				all = append(all, v)
			}
		}
	}
	return all
}

func namesOf(variables []*types.Var) (names []string) {
	for _, v := range variables {
		names = append(names, v.Name())
	}
	return names
}
