package outline

import (
	"go/ast"
	"go/token"
	"go/types"
)

// An axis is the header of a loop that can be counted.
type axis struct {
	loop  ast.Stmt
	label *ast.LabeledStmt // nil if it has none
	body  *ast.BlockStmt

	counter  *types.Var // nil if a range has no key
	typ      types.Type // of the counter
	outlives bool       // the counter is declared before the loop

	*span    // set for a range
	*clauses // set for a three-clause loop
}

// A span is what a range statement ranges over.
type span struct {
	operand ast.Expr
	array   *types.Array // if it is one, or a pointer to one
	integer bool
	value   *types.Var // nil if there is none
}

// clauses are: for init; counter shift offset test bound; counter += step.
type clauses struct {
	init   ast.Stmt
	start  ast.Expr // what init gives the counter; nil if it gives nothing, or one of a call's results
	shift  token.Token
	offset ast.Expr // nil unless the condition is like i+3 < n
	test   token.Token
	bound  ast.Expr
	step   ast.Expr // nil for 1
	down   bool     // the step is subtracted
}

// A fault is why a loop cannot be counted.
type fault struct {
	at   ast.Node
	text string
}

const leaveOnHost = ", or leave this loop on the host by marking only the kernel loops"

// newAxis reads a loop's header.
func (f *function) newAxis(loop ast.Stmt, label *ast.LabeledStmt) (*axis, *fault) {
	a := &axis{loop: loop, label: label}
	var problem *fault
	switch loop := loop.(type) {
	case *ast.RangeStmt:
		a.body, problem = loop.Body, f.readRange(a, loop)
	case *ast.ForStmt:
		a.body, problem = loop.Body, f.readClauses(a, loop)
	}
	if problem == nil && a.counter != nil {
		a.outlives = !within(a.counter.Pos(), loop)
		problem = f.checkCounter(a)
	}
	return a, problem
}

func (f *function) readRange(a *axis, loop *ast.RangeStmt) *fault {
	t := f.info.TypeOf(loop.X)
	a.span, a.typ = &span{operand: loop.X, integer: isInteger(t)}, types.Typ[types.Int]
	a.array, _ = core(pointee(t)).(*types.Array)
	if a.integer {
		a.typ = types.Default(t)
	} else if a.array == nil && !is[*types.Slice](t) {
		return &fault{loop, "a range over " + f.typeSpelling(t) + " cannot be counted; range over an integer, slice or array" + leaveOnHost}
	}
	if !isBlank(loop.Key) {
		a.counter = variable(f.info, loop.Key)
		if a.counter == nil || !types.Identical(a.counter.Type(), a.typ) {
			return &fault{loop.Key, "a kernel loop's counter must be an integer variable; declare it with :="}
		}
	}
	if !isBlank(loop.Value) {
		if loop.Tok != token.DEFINE {
			return &fault{loop.Value, "every iteration assigns " + f.spelling(loop.Value) + ", which all of them share; declare it with :="}
		}
		a.value = variable(f.info, loop.Value)
	}
	return nil
}

func isBlank(e ast.Expr) bool {
	id, named := e.(*ast.Ident)
	return e == nil || named && id.Name == "_"
}

func (f *function) typeSpelling(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == f.pkg.Types {
			return ""
		}
		return p.Name()
	})
}

func (f *function) readClauses(a *axis, loop *ast.ForStmt) *fault {
	a.clauses = &clauses{init: loop.Init}
	if !f.readStep(a, loop.Post) {
		return &fault{loop, "this loop cannot be counted, since no integer counter takes a fixed step; write i++, i--, i += step or i -= step" + leaveOnHost}
	}
	name := a.counter.Name()
	if !f.readTest(a, loop.Cond) {
		return &fault{loop, "this loop cannot be counted, since its condition does not compare " + name + " with a bound; write one such as " + name + " < n" + leaveOnHost}
	}
	if init, ok := loop.Init.(*ast.AssignStmt); ok && len(init.Lhs) == len(init.Rhs) && (init.Tok == token.DEFINE || init.Tok == token.ASSIGN) {
		for i, e := range init.Lhs {
			if variable(f.info, e) == a.counter {
				a.start = init.Rhs[i]
			}
		}
	}
	return nil
}

func (f *function) readStep(a *axis, post ast.Stmt) bool {
	switch post := post.(type) {
	case *ast.IncDecStmt:
		a.counter, a.down = variable(f.info, post.X), post.Tok == token.DEC
	case *ast.AssignStmt:
		if len(post.Lhs) != 1 {
			return false
		}
		a.counter = variable(f.info, post.Lhs[0])
		op, step := arithmetic[post.Tok], post.Rhs[0]
		if post.Tok == token.ASSIGN {
			op, step = f.shiftOf(a.counter, step)
		}
		if op != token.ADD && op != token.SUB {
			return false
		}
		a.step, a.down = step, op == token.SUB
	}
	if a.counter == nil {
		return false
	}
	a.typ = a.counter.Type()
	return isInteger(a.typ)
}

// shiftOf takes apart v + x, x + v or v - x. For anything else, x is nil.
func (f *function) shiftOf(v *types.Var, e ast.Expr) (op token.Token, x ast.Expr) {
	if e, ok := ast.Unparen(e).(*ast.BinaryExpr); ok {
		switch {
		case (e.Op == token.ADD || e.Op == token.SUB) && variable(f.info, e.X) == v:
			return e.Op, e.Y
		case e.Op == token.ADD && variable(f.info, e.Y) == v:
			return e.Op, e.X
		}
	}
	return token.ILLEGAL, nil
}

// mirrored gives the comparison that holds with the operands exchanged.
var mirrored = map[token.Token]token.Token{
	token.LSS: token.GTR, token.LEQ: token.GEQ, token.GTR: token.LSS, token.GEQ: token.LEQ, token.NEQ: token.NEQ,
}

func (f *function) readTest(a *axis, cond ast.Expr) bool {
	comparison, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if !ok || mirrored[comparison.Op] == token.ILLEGAL {
		return false
	}
	side := comparison.X
	a.test, a.bound = comparison.Op, comparison.Y
	if !f.isMentioned(a.counter, side) {
		side, a.test, a.bound = a.bound, mirrored[a.test], side
	}
	a.shift, a.offset = f.shiftOf(a.counter, side)
	return (a.offset != nil || variable(f.info, side) == a.counter) && types.AssignableTo(f.info.TypeOf(a.bound), a.typ)
}

// checkCounter makes sure that only the header moves the counter, and that
// nothing can tell each iteration's copy from a counter that they all share.
func (f *function) checkCounter(a *axis) *fault {
	name := a.counter.Name()
	for n := range ast.Preorder(a.body) {
		for _, e := range f.assignees(n) {
			if variable(f.info, e) == a.counter {
				return &fault{e, "the loop assigns its counter " + name + ", so it cannot be counted; change a copy instead"}
			}
		}
		if e := f.addressed(n); e != nil && variable(f.info, e) == a.counter && a.clauses != nil {
			return &fault{n, "the loop's counter " + name + " could be assigned through this pointer; take the address of a copy"}
		}
	}
	if a.outlives && (isGlobal(a.counter) || f.exposed[a.counter] || f.mayCallReader(a)) {
		return &fault{a.loop, "other code can reach the counter " + name + " while the loop runs; declare a counter with :="}
	}
	return nil
}

// mayCallReader reports whether the loop could call a func literal from outside it that reads its counter.
func (f *function) mayCallReader(a *axis) (may bool) {
	ast.PreorderStack(f.decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if isFuncLit(n) && !within(a.loop.Pos(), n) {
			call, isOperand := stack[len(stack)-1].(*ast.CallExpr)
			calledInPlace := isOperand && call.Fun == n
			may = may || !calledInPlace && f.isMentioned(a.counter, n)
		}
		return n != a.loop
	})
	return may && f.runsCode(a.body)
}

// repeated is the expressions that a three-clause loop evaluates at every iteration.
func (a *axis) repeated() []ast.Expr {
	if a.clauses == nil {
		return nil
	}
	return present(a.bound, a.offset, a.step)
}

// initial is the expressions that a loop evaluates before its first iteration.
func (a *axis) initial() []ast.Expr {
	if a.span != nil {
		return present(a.operand)
	}
	return present(a.start)
}

func present(exprs ...ast.Expr) []ast.Expr {
	var all []ast.Expr
	for _, e := range exprs {
		if e != nil {
			all = append(all, e)
		}
	}
	return all
}
