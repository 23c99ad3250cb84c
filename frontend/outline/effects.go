package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/runtime/plan"
)

// effects gathers the kinds of value that host code may load and store in
// memory that the caller can have kept on a device. It errs toward all of them.
type effects struct {
	*function
	typeArgs      []types.Type
	followed      map[*types.Func]bool
	reads, writes plan.Kinds
}

func (f *function) hostEffects(typeArgs []types.Type) (reads, writes plan.Kinds) {
	e := &effects{function: f, typeArgs: typeArgs, followed: map[*types.Func]bool{}}
	e.walk(f.decl.Body)
	return e.reads, e.writes
}

func (e *effects) unknown() { e.reads, e.writes = plan.AllKinds, plan.AllKinds }

func (e *effects) walk(root ast.Node) {
	if root != nil {
		ast.Inspect(root, e.visit)
	}
}

func (e *effects) visit(n ast.Node) (descend bool) {
	if i := slices.IndexFunc(e.kernels, func(k *kernel) bool { return k.outermost().loop == n }); i >= 0 {
		e.launch(e.kernels[i])
		return false
	}
	if x, ok := n.(ast.Expr); ok && (e.isConstant(x) || e.info.Types[x].IsType()) {
		return false
	}
	for _, target := range e.assignees(n) {
		if e.isMemory(target) {
			e.writes |= e.kinds(e.info.TypeOf(target))
		}
	}
	switch n := n.(type) {
	case *ast.DeferStmt, *ast.GoStmt, *ast.SendStmt, *ast.SelectStmt:
		e.unknown()
	case *ast.RangeStmt:
		e.rangeOver(n.X, !isBlank(n.Value))
	case *ast.CallExpr:
		e.call(n)
	case *ast.UnaryExpr:
		switch n.Op {
		case token.ARROW:
			e.unknown()
		case token.AND:
			e.locate(n.X)
			return false
		}
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		x := n.(ast.Expr)
		if e.isMemory(x) {
			e.reads |= e.kinds(e.info.TypeOf(x))
		}
		e.locate(x)
		return false
	}
	return true
}

// isMemory reports whether x lies in a package variable, or behind a pointer, slice or map.
func (e *effects) isMemory(x ast.Expr) bool {
	if v := holder(e.info, x); v != nil {
		return isGlobal(v)
	}
	tv := e.info.Types[x]
	return tv.Assignable()
}

// locate notes what it takes to find x, short of loading it.
func (e *effects) locate(x ast.Expr) {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
	case *ast.StarExpr:
		e.walk(x.X)
	case *ast.IndexExpr:
		if e.walk(x.Index); is[*types.Array](e.info.TypeOf(x.X)) {
			e.locate(x.X)
		} else {
			e.walk(x.X)
		}
	case *ast.SelectorExpr:
		selection := e.info.Selections[x]
		if selection == nil {
			return // a name in another package
		}
		if len(selection.Index()) > 1 && selection.Indirect() {
			e.reads |= kind(reflect.Pointer) // an embedded one, perhaps
		}
		if selection.Kind() == types.FieldVal && !is[*types.Pointer](selection.Recv()) {
			e.locate(x.X)
			return
		}
		e.walk(x.X)
		if method, ok := selection.Obj().(*types.Func); ok && selection.Indirect() {
			if receiver := method.Signature().Recv().Type(); !is[*types.Pointer](receiver) {
				e.reads |= e.kinds(receiver)
			}
		}
	default:
		e.walk(x)
	}
}

// launch notes what a stub evaluates in order to describe a kernel loop to the runtime, and to leave it.
func (e *effects) launch(k *kernel) {
	if outer := k.outermost(); outer.clauses != nil {
		e.walk(outer.init)
	}
	for _, a := range k.axes {
		for _, x := range slices.Concat(a.initial(), a.repeated()) {
			if a.span == nil || a.array == nil || a.value != nil || e.runsCode(x) {
				e.walk(x)
			}
		}
	}
	for _, x := range k.exits {
		for _, s := range x.stmts {
			ast.Inspect(s, func(n ast.Node) bool {
				return !slices.ContainsFunc(x.parcels, func(p *parcel) bool { return p.result == n }) && e.visit(n)
			})
		}
	}
	for _, a := range k.accumulators {
		e.walk(a.target)
		for _, definition := range k.aliasesIn(a.target) {
			e.walk(definition)
		}
	}
}

func (e *effects) rangeOver(x ast.Expr, values bool) {
	switch t := core(e.info.TypeOf(x)).(type) {
	case *types.Signature, *types.Chan:
		e.unknown()
	case *types.Map:
		e.reads |= e.kinds(t.Key()) | e.kinds(t.Elem())
	case *types.Slice, *types.Pointer:
		if values {
			e.reads |= e.elements(x)
		}
	}
}

// elements is the kinds of what a slice, pointer or map refers to.
func (e *effects) elements(x ast.Expr) plan.Kinds {
	var all plan.Kinds
	for _, t := range underlyingTypes(e.info.TypeOf(x)) {
		if t, ok := t.(interface{ Elem() types.Type }); ok {
			all |= e.kinds(t.Elem())
		}
	}
	return all
}

// purePackages have functions that touch nothing but their arguments.
var purePackages = []string{"math", "math/bits", "math/cmplx"}

// formatters touch nothing when they are given only numbers and strings.
var formatters = []string{"errors.New", "fmt.Errorf", "fmt.Sprint", "fmt.Sprintf", "fmt.Sprintln"}

func (e *effects) call(call *ast.CallExpr) {
	if e.info.Types[call.Fun].IsType() {
		e.convert(call.Args[0], e.info.TypeOf(call))
		return
	}
	plain := !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		_, basic := e.info.TypeOf(arg).(*types.Basic)
		return !basic
	})
	switch builtin(e.info, call) {
	case "len", "cap", "make", "new", "min", "max", "complex", "real", "imag":
		return
	case "append", "copy", "clear", "delete":
		e.reads |= e.elements(call.Args[0])
		e.writes |= e.elements(call.Args[0])
		return
	case "panic", "print", "println":
		if plain {
			return
		}
	}
	switch callee := typeutil.StaticCallee(e.info, call); {
	case callee == nil:
		e.unknown()
	case callee.Pkg() == e.pkg.Types:
		e.follow(callee.Origin())
	case !slices.Contains(purePackages, callee.Pkg().Path()) && (!plain || !slices.Contains(formatters, callee.FullName())):
		e.unknown()
	}
}

func (e *effects) convert(x ast.Expr, to types.Type) {
	from := e.info.TypeOf(x)
	switch unsafePointer := types.Typ[types.UnsafePointer]; {
	case core(from) == unsafePointer || core(to) == unsafePointer:
		e.unknown()
	case is[*types.Slice](from) && (is[*types.Array](to) || mayBe(to, types.IsString)):
		e.reads |= e.elements(x)
	}
}

// follow walks a function of the same package.
func (e *effects) follow(callee *types.Func) {
	if e.followed[callee] {
		return
	}
	e.followed[callee] = true
	for _, file := range e.pkg.Files {
		for _, decl := range file.Decls {
			// A call of the annotated function itself runs its loops on the host.
			if decl, ok := decl.(*ast.FuncDecl); ok && e.info.Defs[decl.Name] == callee && decl.Body != nil && decl != e.decl {
				e.walk(decl.Body)
				return
			}
		}
	}
	e.unknown()
}
