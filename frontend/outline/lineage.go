package outline

import (
	"go/ast"
	"go/types"
	"slices"
)

// A lineage gives, for each variable, those from which the host code assigns it a reference.
type lineage map[*types.Var][]*types.Var

func (k *kernel) lineage() lineage {
	l := lineage{}
	descend := func(target, value ast.Expr) {
		if !mayRefer(k.info.TypeOf(target)) {
			return
		}
		heir := k.placeOf(target).root
		for _, m := range k.reads(value) {
			if k.addressed(m.parent) == m.expr || mayRefer(k.info.TypeOf(m.expr)) && !k.isMeasured(m) {
				l[heir] = append(l[heir], m.place.root)
			}
		}
	}
	ast.Inspect(k.decl.Body, func(n ast.Node) bool {
		targets, values := assignment(n)
		for i, target := range targets {
			descend(target, values[min(i, len(values)-1)])
		}
		return n != k.body
	})
	return l
}

// mayRefer reports whether a value of type t may lead to the program's data, which an error is taken not to do.
func mayRefer(t types.Type) bool {
	return t != nil && !isPlainData(t) && !types.Identical(t, types.Universe.Lookup("error").Type())
}

// ancestors includes v itself.
func (l lineage) ancestors(v *types.Var) []*types.Var {
	all := []*types.Var{v}
	for i := 0; i < len(all); i++ {
		for _, parent := range l[all[i]] {
			if !slices.Contains(all, parent) {
				all = append(all, parent)
			}
		}
	}
	return all
}

// relatives is the other variables that may lead to the same memory as v.
func (l lineage) relatives(v *types.Var) (all []*types.Var) {
	ancestors := l.ancestors(v)
	for heir := range l {
		if slices.ContainsFunc(l.ancestors(heir), func(a *types.Var) bool { return slices.Contains(ancestors, a) }) {
			all = append(all, heir)
		}
	}
	return slices.DeleteFunc(append(all, ancestors...), func(other *types.Var) bool { return other == v || other == nil })
}
