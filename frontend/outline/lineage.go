package outline

import (
	"go/ast"
	"go/types"
	"slices"
)

// A lineage gives, for each variable, those from which the host code assigns it a reference, sends it one, or passes one to a call beside it.
type lineage map[*types.Var][]*types.Var

func (k *kernel) lineage() lineage {
	l := lineage{}
	descend := func(target, value ast.Expr) {
		if !mayRefer(k.info.TypeOf(target)) {
			return
		}
		heir := k.placeOf(target).root
		l[heir] = append(l[heir], k.referents(value)...)
	}
	ast.Inspect(k.decl.Body, func(n ast.Node) bool {
		targets, values := assignment(n)
		for i, target := range targets {
			descend(target, values[min(i, len(values)-1)])
		}
		switch n := n.(type) {
		case *ast.SendStmt:
			descend(n.Chan, n.Value)
		case *ast.CallExpr:
			for _, keeper := range k.keepersIn(n) {
				for _, arg := range n.Args {
					descend(keeper, arg)
				}
			}
		}
		return n != k.body
	})
	return l
}

// referents is the variables to whose memory the value of e may refer.
func (k *kernel) referents(e ast.Expr) (all []*types.Var) {
	var plain []ast.Node // the calls whose results refer to nothing
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok && !mayRefer(k.info.TypeOf(call)) {
			plain = append(plain, call)
		}
	}
	for _, m := range k.reads(e) {
		isLost := slices.ContainsFunc(plain, func(call ast.Node) bool { return within(m.expr.Pos(), call) })
		if !isLost && (k.addressed(m.parent) == m.expr || mayRefer(k.info.TypeOf(m.expr))) {
			all = append(all, m.place.root)
		}
	}
	return all
}

// keepersIn is the operands in which a call has somewhere to put a reference that it is given.
func (k *kernel) keepersIn(call *ast.CallExpr) []ast.Expr {
	operands := slices.Clone(call.Args)
	if method := k.methodOf(call); method != nil {
		operands = append(operands, method.X)
	}
	return slices.DeleteFunc(operands, func(e ast.Expr) bool {
		t := k.info.TypeOf(e)
		if container, ok := core(t).(interface{ Elem() types.Type }); ok {
			return !mayRefer(container.Elem())
		}
		return !is[*types.Struct](t) || !mayRefer(t)
	})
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
