package outline

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// An operator is how an update joins a term to its target. Updates of one accumulator have equal operators.
type operator struct {
	form  form
	token token.Token // of an infix operator, or an extreme's comparison with the term on the left
	name  string      // tells functions apart, and the keys of extremes
}

type form uint8

const (
	store     form = iota // no accumulation
	infix                 // s = s + v, s += v, found = true
	selection             // m = min(m, v), and max, math.Min, math.Max
	custom                // acc = combine(acc, v); also a complex product, for 1 times an infinity has a NaN
	extreme               // if v < m { m = v }
	companion             // at, in if v < m { m, at = v, i }
	filter                // out = append(out, v)
)

// An update is the assignment of one target in a kernel loop.
type update struct {
	operator
	stmt   ast.Stmt
	stack  []ast.Node // what encloses stmt, from the loop's body
	target ast.Expr
	place  place
	uses   []ast.Expr // the mentions of the target that belong to the form

	function ast.Expr // of a selection
	call     ast.Expr // of a custom combiner; nil for a complex product, or a sum of strings
	term     ast.Expr // of a custom update
	key      *update  // of a companion: the update of its extreme
	field    string   // of an extreme that compares a field of its target: ".Name"
	branch   *ast.IfStmt

	speculatedFrom, speculatedTo token.Pos
}

// includes reports whether a mention of u's target, or of the field that it compares, belongs to the form.
func (u *update) includes(e ast.Expr) bool {
	return slices.Contains(u.uses, e) || u.field != "" && slices.Contains(u.uses, operandOf(ast.Unparen(e)))
}

// arithmetic gives the operator of an assignment such as +=.
var arithmetic = map[token.Token]token.Token{
	token.INC: token.ADD, token.DEC: token.SUB,
	token.ADD_ASSIGN: token.ADD, token.SUB_ASSIGN: token.SUB, token.MUL_ASSIGN: token.MUL,
	token.AND_ASSIGN: token.AND, token.AND_NOT_ASSIGN: token.AND_NOT, token.OR_ASSIGN: token.OR, token.XOR_ASSIGN: token.XOR,
}

// associative gives the operator by which partial results of another are joined.
var associative = map[token.Token]token.Token{
	token.ADD: token.ADD, token.SUB: token.ADD, token.MUL: token.MUL,
	token.AND: token.AND, token.AND_NOT: token.AND, token.OR: token.OR, token.XOR: token.XOR,
	token.LAND: token.LAND, token.LOR: token.LOR,
}

// updates lists the loop's assignments to places that are reached from outside it, other than histograms.
func (k *kernel) updates() []*update {
	return slices.DeleteFunc(k.assignments(), func(u *update) bool { return !k.isShared(u.place) || k.histogramOf(u.target) != nil })
}

// assignments lists the loop's assignments, short of those in its exits.
func (k *kernel) assignments() []*update {
	var all []*update
	extremes := map[ast.Expr]*update{} // by target
	ast.PreorderStack(k.body, nil, func(n ast.Node, stack []ast.Node) bool {
		if k.isHostsPart(n) {
			return false
		}
		if branch, ok := n.(*ast.IfStmt); ok {
			for _, u := range k.matchExtreme(branch) {
				extremes[u.target] = u
			}
		}
		for _, target := range k.assignees(n) {
			u := extremes[target]
			if u == nil {
				u = k.newUpdate(target)
				k.match(u, n)
			}
			u.stmt, u.stack = n.(ast.Stmt), slices.Clone(stack)
			all = append(all, u)
		}
		return true
	})
	return all
}

func (k *kernel) newUpdate(target ast.Expr) *update {
	return &update{target: target, place: k.placeOf(target), uses: []ast.Expr{target}}
}

// match finds the form of an update that is not part of an extreme.
func (k *kernel) match(u *update, stmt ast.Node) {
	switch stmt := stmt.(type) {
	case *ast.IncDecStmt:
		u.operator = operator{form: infix, token: token.ADD}
	case *ast.AssignStmt:
		if len(stmt.Lhs) != len(stmt.Rhs) {
			return
		}
		value := stmt.Rhs[slices.Index(stmt.Lhs, u.target)]
		if stmt.Tok == token.ASSIGN {
			k.matchValue(u, ast.Unparen(value))
		} else if op := associative[arithmetic[stmt.Tok]]; op != token.ILLEGAL {
			k.setInfix(u, op, value)
		}
	}
}

// setInfix records an operator whose other operand is term, or nil if there are several.
func (k *kernel) setInfix(u *update, op token.Token, term ast.Expr) {
	u.operator = operator{form: infix, token: op}
	if op == token.MUL && mayBe(k.info.TypeOf(u.target), types.IsComplex) {
		if u.form, u.term = custom, term; term == nil {
			u.operator, u.uses = operator{}, u.uses[:1]
		}
	}
}

func (k *kernel) matchValue(u *update, value ast.Expr) {
	if c := k.info.Types[value].Value; c != nil {
		if c.Kind() == constant.Bool && is[*types.Basic](k.info.TypeOf(u.target)) {
			u.operator = operator{form: infix, token: token.LAND}
			if constant.BoolVal(c) {
				u.token = token.LOR
			}
		}
		return
	}
	switch value := value.(type) {
	case *ast.BinaryExpr:
		op := associative[value.Op]
		use := k.findOperand(u.target, value, op)
		if use == nil {
			return
		}
		u.uses = append(u.uses, use)
		if op == token.LAND || op == token.LOR {
			u.speculatedFrom, u.speculatedTo = use.End(), value.End()
		}
		k.setInfix(u, op, other(use, value.X, value.Y))
	case *ast.CallExpr:
		if name := k.selector(value); name != "" {
			if use := k.findArgument(u.target, value, name); use != nil {
				u.operator, u.function, u.uses = operator{form: selection, name: name}, value.Fun, append(u.uses, use)
			}
		} else if builtin(k.info, value) == "append" && k.same(u.target, value.Args[0]) {
			u.form, u.uses = filter, append(u.uses, value.Args[0])
		} else {
			k.matchCombiner(u, value)
		}
	}
}

// other is the one of a and b that is not e, or nil if neither is e.
func other(e, a, b ast.Expr) ast.Expr {
	switch e {
	case a:
		return b
	case b:
		return a
	}
	return nil
}

// findOperand finds target in a chain of one associative operator, where it is not subtracted.
func (k *kernel) findOperand(target, e ast.Expr, op token.Token) ast.Expr {
	if k.same(target, e) {
		return e
	}
	chain, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok || op == token.ILLEGAL || associative[chain.Op] != op {
		return nil
	}
	if use := k.findOperand(target, chain.X, op); use != nil || chain.Op != op {
		return use
	}
	return k.findOperand(target, chain.Y, op)
}

// selector names the function that call calls, if that gives the least or greatest of its arguments.
func (k *kernel) selector(call *ast.CallExpr) string {
	name := builtin(k.info, call)
	if callee := typeutil.StaticCallee(k.info, call); callee != nil {
		name = callee.FullName()
	}
	if slices.Contains([]string{"min", "max", "math.Min", "math.Max"}, name) {
		return name
	}
	return ""
}

// findArgument finds target in nested calls of one selector.
func (k *kernel) findArgument(target, e ast.Expr, name string) ast.Expr {
	if k.same(target, e) {
		return e
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && k.selector(call) == name {
		for _, arg := range call.Args {
			if use := k.findArgument(target, arg, name); use != nil {
				return use
			}
		}
	}
	return nil
}

// matchCombiner matches combine(acc, v) and acc.Merge(v), with the operands in either order.
func (k *kernel) matchCombiner(u *update, call *ast.CallExpr) {
	t := k.info.TypeOf(u.target)
	sig, ok := core(k.info.TypeOf(call.Fun)).(*types.Signature)
	if !ok || !k.info.Types[call.Fun].IsValue() || sig.Variadic() || sig.Params().Len() != len(call.Args) ||
		!types.Identical(k.info.TypeOf(call), t) {
		return
	}
	for param := range sig.Params().Variables() {
		if !types.Identical(param.Type(), t) {
			return
		}
	}
	operands, name := call.Args, k.tokens(call.Fun)
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && len(operands) == 1 && types.Identical(k.info.TypeOf(method.X), t) {
		operands, name = []ast.Expr{method.X, operands[0]}, "."+method.Sel.Name
	} else if len(operands) != 2 || !k.isInvariant(call.Fun) || k.runsCode(call.Fun) {
		return
	}
	i := slices.IndexFunc(operands, func(e ast.Expr) bool { return k.same(u.target, e) })
	if i < 0 {
		return
	}
	if i == 1 {
		name += " reversed"
	}
	u.operator = operator{form: custom, name: name}
	u.call, u.term, u.uses = call, operands[1-i], append(u.uses, operands[i])
}
