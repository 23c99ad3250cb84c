package outline

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// signals reports whether the condition is certain to hold after x, which sets the flag that it tests: failed, !ok or err != nil.
func (k *kernel) signals(x *exit, condition ast.Expr) (holds bool) {
	flag, isSet := condition, func(value ast.Expr) bool { return k.isTruth(value, true) }
	if e, ok := ast.Unparen(flag).(*ast.UnaryExpr); ok && e.Op == token.NOT {
		flag, isSet = e.X, func(value ast.Expr) bool { return k.isTruth(value, false) }
	} else if tested := k.testedForNil(flag); tested != nil {
		flag, isSet = tested, k.isNotNil
	}
	at := k.placeOf(flag)
	for _, s := range x.stmts {
		holds = holds && !k.mayAssign(s, at)
		assignedPairs(s, func(target, value ast.Expr) {
			if k.placeOf(target).is(at) {
				holds = isSet(value) && !slices.ContainsFunc(k.assignees(s), func(e ast.Expr) bool { return e != target && k.mayMove(e, at) })
			}
		})
	}
	return holds && len(x.jumps) == 1
}

func (k *kernel) isTruth(value ast.Expr, truth bool) bool {
	return k.info.Types[value].Value == constant.MakeBool(truth)
}

// testedForNil is x in x != nil, or else nil.
func (k *kernel) testedForNil(condition ast.Expr) ast.Expr {
	if e, ok := ast.Unparen(condition).(*ast.BinaryExpr); ok && e.Op == token.NEQ && k.info.Types[e.Y].IsNil() {
		return e.X
	}
	return nil
}

// hasOneName reports whether only an assignment to its variable can change a place.
func (k *kernel) hasOneName(at place) bool {
	return at.root != nil && !isGlobal(at.root) && !k.exposed[at.root] && at.indirections() == 0
}

// mayMove reports whether assigning to target may change a place, or the way to it.
func (k *kernel) mayMove(target ast.Expr, at place) bool {
	return !k.hasOneName(at) || k.placeOf(target).root == at.root
}

// mayAssign reports whether code may do so.
func (k *kernel) mayAssign(code ast.Node, at place) bool {
	for n := range ast.Preorder(code) {
		if slices.ContainsFunc(k.assignees(n), func(e ast.Expr) bool { return k.mayMove(e, at) }) {
			return true
		}
	}
	return !k.hasOneName(at) && k.runsCode(code)
}

// isNotNil reports whether the text shows that of a value in the loop.
func (k *kernel) isNotNil(value ast.Expr) bool {
	v := variable(k.info, value)
	if v != nil && isGlobal(v) {
		return k.isSentinel(v)
	}
	isTested := false
	for n := range ast.Preorder(k.body) {
		if s, ok := n.(*ast.IfStmt); ok && v != nil && within(value.Pos(), s.Body) && variable(k.info, k.testedForNil(s.Cond)) == v {
			isTested = isTested || !k.mayAssign(s.Body, place{root: v})
		}
	}
	return isTested || k.isNew(value)
}

// isNew reports whether value makes an object or an error.
func (k *kernel) isNew(value ast.Expr) bool {
	switch e := ast.Unparen(value).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.CallExpr:
		callee, ok := typeutil.Callee(k.info, e).(*types.Func)
		return ok && (callee.FullName() == "errors.New" || callee.FullName() == "fmt.Errorf")
	}
	return false
}

// isSentinel reports whether v is an interface variable of the package that starts with a new value, and that the package leaves alone.
func (k *kernel) isSentinel(v *types.Var) bool {
	startsNew := func(i *types.Initializer) bool { return slices.Equal(i.Lhs, []*types.Var{v}) && k.isNew(i.Rhs) }
	if !types.IsInterface(v.Type()) || !slices.ContainsFunc(k.info.InitOrder, startsNew) {
		return false
	}
	isV := func(e ast.Expr) bool { return variable(k.info, e) == v }
	for _, file := range k.pkg.Files {
		for n := range ast.Preorder(file) {
			if isV(k.addressed(n)) || slices.ContainsFunc(k.assignees(n), isV) {
				return false
			}
		}
	}
	return true
}
