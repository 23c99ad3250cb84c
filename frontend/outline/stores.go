package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/runtime/plan"
)

// stores gathers what some code may write, other than memory that it has made. It follows static calls outside the standard library.
type stores struct {
	root      *function
	iteration *kernel                 // set if the code is part of one
	extents   []ast.Node              // the code and its callees
	values    map[*types.Var][]phrase // what they give their variables
	targets   []phrase                // what they assign
	filled    []phrase                // the slices and maps whose elements they change in other ways

	lent, receivers []phrase // of the standard functions that they call

	acts   bool // it prints, or writes atomically
	unseen bool // it calls code that is not followed
}

// A phrase is an expression, and the function that has it.
type phrase struct {
	*function
	expr ast.Expr // nil for a value that is not known
}

func (f *function) storesOf(code ast.Node) *stores {
	return (&stores{root: f, values: map[*types.Var][]phrase{}}).gather(code)
}

// storesIn is storesOf for a part of an iteration, all of whose variables count as the code's own.
func (k *kernel) storesIn(part ast.Node) *stores {
	s := &stores{root: k.function, values: map[*types.Var][]phrase{}, iteration: k}
	for n := range ast.Preorder(k.outermost().loop) {
		s.define(k.function, n)
	}
	return s.gather(part)
}

func (s *stores) gather(code ast.Node) *stores {
	s.follow(s.root, code)
	s.unseen = s.unseen || slices.ContainsFunc(s.lent, func(p phrase) bool { return !s.isHarmless(p) }) ||
		slices.ContainsFunc(s.receivers, func(p phrase) bool { return !s.isFresh(p.function, p.expr, nil) })
	s.targets = slices.DeleteFunc(s.targets, func(p phrase) bool { return isBlankTarget(p.expr) || s.isOwn(p.function, p.expr, nil) })
	s.filled = slices.DeleteFunc(s.filled, func(p phrase) bool { return s.isFresh(p.function, p.expr, nil) })
	return s
}

// hasSideEffect reports whether the text shows that it matters how often e is evaluated.
func (f *function) hasSideEffect(e ast.Expr) bool { return f.storesOf(e).areSeen() }

func (s *stores) areSeen() bool { return s.acts || len(s.targets) > 0 || len(s.filled) > 0 }

// kinds is those of the words that may be written.
func (s *stores) kinds() (all plan.Kinds) {
	if s.acts || s.unseen {
		return plan.AllKinds
	}
	for _, p := range s.targets {
		all |= kindsOf(p.info.TypeOf(p.expr))
	}
	for _, p := range s.filled {
		for _, t := range underlyingTypes(p.info.TypeOf(p.expr)) {
			if slice, ok := t.(*types.Slice); ok {
				all |= kindsOf(slice.Elem())
			}
		}
	}
	return all
}

func (s *stores) follow(f *function, code ast.Node) {
	if slices.Contains(s.extents, code) {
		return
	}
	s.extents = append(s.extents, code)
	ast.Inspect(code, func(n ast.Node) bool {
		for _, target := range f.assignees(n) {
			s.targets = append(s.targets, phrase{f, target})
		}
		s.define(f, n)
		switch n := n.(type) {
		case *ast.RangeStmt:
			s.unseen = s.unseen || is[*types.Signature](f.info.TypeOf(n.X))
		case *ast.CallExpr:
			s.call(f, n)
		}
		return s.iteration == nil || !s.iteration.leavesAtEnd(statementsOf(n)) // such a branch has an exit of its own
	})
}

// define notes the values that n itself gives to variables.
func (s *stores) define(f *function, n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		s.give(f, n.Lhs, n.Rhs)
	case *ast.ValueSpec:
		s.declare(f, n)
	case *ast.RangeStmt:
		s.give(f, present(n.Key, n.Value), nil)
	case *ast.FuncLit:
		for v := range f.info.TypeOf(n).(*types.Signature).Params().Variables() {
			s.values[v] = append(s.values[v], phrase{function: f})
		}
	default:
		s.give(f, present(f.addressed(n)), nil) // the pointer may bring it any
	}
}

func (s *stores) give(f *function, targets, values []ast.Expr) {
	for i, target := range targets {
		v, value := variable(f.info, target), phrase{function: f}
		if len(values) == len(targets) {
			value.expr = values[i]
		}
		s.values[v] = append(s.values[v], value)
	}
}

func (s *stores) declare(f *function, spec *ast.ValueSpec) {
	var names, zeros []ast.Expr
	for _, name := range spec.Names {
		names, zeros = append(names, name), append(zeros, &ast.CompositeLit{})
	}
	if spec.Values == nil {
		s.give(f, names, zeros)
	} else {
		s.give(f, names, spec.Values)
	}
}

func (s *stores) call(f *function, call *ast.CallExpr) {
	name, fn := builtin(f.info, call), typeutil.StaticCallee(f.info, call)
	switch use := f.standardUse(call); {
	case slices.Contains([]string{"append", "clear", "copy", "delete"}, name), use == writing:
		s.filled = append(s.filled, phrase{f, call.Args[0]})
	case name == "print" || name == "println" || fn != nil && isPrinter(fn):
		s.acts = true
	case name != "" || use == reading || f.info.Types[call.Fun].IsType():
	case slices.Contains(printers, fullName(f.info, call)): // String and Error methods are taken to write nothing
	case fn == nil:
		s.unseen = true
		s.followLiterals(variable(f.info, call.Fun))
	case fn.Pkg() != nil && fn.Pkg().Path() == "sync/atomic":
		s.acts = s.acts || !strings.HasPrefix(fn.Name(), "Load")
	default:
		s.enter(f, call, fn.Origin())
	}
}

func isPrinter(fn *types.Func) bool {
	return slices.Contains(printers, fn.FullName()) && !strings.HasPrefix(fn.Name(), "Sprint") && fn.Name() != "Errorf"
}

// followLiterals follows the func literals that the annotated function assigns to v.
func (s *stores) followLiterals(v *types.Var) {
	for n := range ast.Preorder(s.root.decl) {
		assignedPairs(n, func(target, value ast.Expr) {
			if v != nil && isFuncLit(value) && variable(s.root.info, target) == v {
				s.follow(s.root, value)
			}
		})
	}
}

// enter gives a callee's parameters their values, and follows it.
func (s *stores) enter(f *function, call *ast.CallExpr, fn *types.Func) {
	decl, info := s.root.pkg.declarationOf(fn)
	if decl == nil {
		s.lend(f, call, fn)
		return
	}
	params, args := slices.Collect(fn.Signature().Params().Variables()), call.Args
	if receiver := fn.Signature().Recv(); receiver != nil {
		params = slices.Insert(params, 0, receiver)
		if x := f.methodOf(call); x != nil {
			args = slices.Concat([]ast.Expr{f.boundReceiver(x, receiver)}, args)
		}
	}
	for i, v := range params {
		value := phrase{function: f}
		if len(args) == len(params) {
			value.expr = args[i]
		}
		s.values[v] = append(s.values[v], value)
	}
	s.follow(&function{info: info}, decl)
}

// lend notes the operands of a standard function, which can write only where they lead.
func (s *stores) lend(f *function, call *ast.CallExpr, fn *types.Func) {
	for _, arg := range call.Args {
		s.lent = append(s.lent, phrase{f, arg})
	}
	if x, receiver := f.methodOf(call), fn.Signature().Recv(); x != nil && !isPlainData(receiver.Type()) {
		s.receivers = append(s.receivers, phrase{f, f.boundReceiver(x, receiver)})
	}
}

// isHarmless reports whether nothing but the code's own memory can be changed through a value.
func (s *stores) isHarmless(p phrase) bool {
	t := p.info.TypeOf(p.expr)
	return isPlainData(t) || isPointerOrSlice(t) && isPlainData(elementOf(t)) && s.isFresh(p.function, p.expr, nil)
}

// boundReceiver spells out the receiver that x gives its method. It is nil if that may be loaded through a pointer.
func (f *function) boundReceiver(x *ast.SelectorExpr, receiver *types.Var) ast.Expr {
	switch selection := f.info.Selections[x]; {
	case selection.Indirect() && (len(selection.Index()) > 1 || !is[*types.Pointer](receiver.Type())):
		return nil
	case f.addressed(x) != nil:
		return &ast.UnaryExpr{Op: token.AND, X: x.X}
	}
	return x.X
}

// declarationOf is nil if fn has no text at hand.
func (p *Package) declarationOf(fn *types.Func) (*ast.FuncDecl, *types.Info) {
	files, info := p.Files, p.Info
	if fn.Pkg() != p.Types && p.Imported != nil {
		files, info = p.Imported(fn.Pkg())
	}
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && info.Defs[decl.Name] == fn && !isStub(decl) {
				return decl, info
			}
		}
	}
	return nil, nil
}

func (s *stores) isLocal(v *types.Var) bool {
	return v != nil && (s.iteration != nil && s.iteration.isPrivate(v) ||
		slices.ContainsFunc(s.extents, func(extent ast.Node) bool { return within(v.Pos(), extent) }))
}

// isOwn reports whether the place e is certainly in memory that the code has made. The variables in assumed are taken to be fresh.
func (s *stores) isOwn(f *function, e ast.Expr, assumed []*types.Var) bool {
	if v := holder(f.info, e); v != nil {
		return s.isLocal(v)
	}
	e = ast.Unparen(e)
	if x, ok := e.(*ast.SelectorExpr); ok && len(f.info.Selections[x].Index()) > 1 && f.info.Selections[x].Indirect() {
		return false // an embedded pointer may lead anywhere
	}
	operand := operandOf(e)
	if operand == nil {
		return true // a composite literal
	}
	if t := f.info.TypeOf(operand); is[*types.Struct](t) || is[*types.Array](t) {
		return s.isOwn(f, operand, assumed)
	}
	return s.isFresh(f, operand, assumed)
}

// isFresh reports whether the pointer, slice or map e can only lead straight to such memory.
func (s *stores) isFresh(f *function, e ast.Expr, assumed []*types.Var) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v := variable(f.info, e)
		if v == nil || slices.Contains(assumed, v) {
			return true
		}
		return s.isLocal(v) && s.values[v] != nil &&
			!slices.ContainsFunc(s.values[v], func(p phrase) bool { return !s.isFresh(p.function, p.expr, append(assumed, v)) })
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.AND && s.isOwn(f, e.X, assumed)
	case *ast.SliceExpr:
		if f.addressed(e) != nil {
			return s.isOwn(f, e.X, assumed)
		}
		return s.isFresh(f, e.X, assumed)
	case *ast.CallExpr:
		name := builtin(f.info, e)
		return name == "make" || name == "new" || name == "append" && s.isFresh(f, e.Args[0], assumed)
	}
	return false
}
