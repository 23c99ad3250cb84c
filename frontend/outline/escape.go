package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A fate is what becomes of some memory that the function makes.
type fate struct {
	holders  []*types.Var // the variables that may be it or refer to it, helpers' too, starting with the first
	returned bool         // a pointer or slice among the function's results may refer to it
	escapes  bool         // something else may
}

// An escapeAnalysis follows the references to some memory, which holds no pointers itself.
type escapeAnalysis struct {
	*hostCode
	fate
	site ast.Stmt
}

// fateOf is that of the memory which site puts in v, or which v itself is.
func (h *hostCode) fateOf(v *types.Var, itself bool, site ast.Stmt) fate {
	a := &escapeAnalysis{hostCode: h, site: site}
	if itself {
		a.follow(v, a.place)
	} else {
		a.flowTo(v)
	}
	return a.fate
}

func isReference(t types.Type) bool {
	return is[*types.Slice](t) || is[*types.Pointer](t)
}

// flowTo notes that a reference is assigned to a variable, or to something else if v is nil.
func (a *escapeAnalysis) flowTo(v *types.Var) {
	switch {
	case v == nil || isGlobal(v) || !isReference(v.Type()):
		a.escapes = true
	case !slices.Contains(a.holders, v):
		if v.Kind() == types.ResultVar {
			a.returned, a.escapes = true, a.escapes || !slices.Contains(slices.Collect(a.signature().Results().Variables()), v)
		}
		a.follow(v, a.reference)
	}
}

// follow judges each use of a holder, which is the last of a path of nodes.
func (a *escapeAnalysis) follow(v *types.Var, use func(path []ast.Node)) {
	a.holders = append(a.holders, v)
	decl := a.decl
	for _, helper := range a.helpers {
		if within(v.Pos(), helper) {
			decl = helper
		}
	}
	ast.PreorderStack(decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && a.info.Uses[id] == v {
			a.escapes = a.escapes || !a.isInSight(stack)
			use(append(slices.Clone(stack), n))
		}
		return true
	})
}

// place judges the use of the memory, or of a part of it.
func (a *escapeAnalysis) place(path []ast.Node) {
	x, outer := path[len(path)-1].(ast.Expr), path[:len(path)-1]
	switch parent := outer[len(outer)-1].(type) {
	case *ast.SelectorExpr:
		a.selection(outer)
	case *ast.ParenExpr, *ast.IndexExpr:
		if operandOf(parent.(ast.Expr)) == x {
			a.place(outer)
		}
	default:
		if a.addressed(parent) == x {
			a.reference(outer)
		}
	}
}

// selection judges a field of the memory, or a method that is given it or a copy.
func (a *escapeAnalysis) selection(path []ast.Node) {
	x := path[len(path)-1].(*ast.SelectorExpr)
	method, isMethod := a.info.Selections[x].Obj().(*types.Func)
	if !isMethod {
		a.place(path)
		return
	}
	if t := method.Signature().Recv().Type(); is[*types.Pointer](t) || is[*types.Slice](t) || types.IsInterface(t) {
		call, _ := path[len(path)-2].(*ast.CallExpr)
		if call == nil || call.Fun != x || isPostponed(path[len(path)-3]) || a.calleeOf(call) == nil {
			a.escapes = true
		} else {
			a.flowTo(a.calleeOf(call).signature.Recv())
		}
	}
}

// reference judges the use of a pointer or slice that refers to the memory.
func (a *escapeAnalysis) reference(path []ast.Node) {
	x, outer := path[len(path)-1].(ast.Expr), path[:len(path)-1]
	switch parent := outer[len(outer)-1].(type) {
	case *ast.ParenExpr, *ast.SliceExpr:
		a.reference(outer)
	case *ast.IndexExpr, *ast.StarExpr:
		if operandOf(parent.(ast.Expr)) != x {
			a.escapes = true // as the key of a map
		}
		a.place(outer)
	case *ast.SelectorExpr:
		if a.addressed(parent) == x { // the method gets a pointer to the reference
			a.escapes = true
		} else {
			a.selection(outer)
		}
	case *ast.BinaryExpr: // a comparison
	case *ast.RangeStmt: // it keeps a reference of its own
		a.escapes = a.escapes || within(a.site.Pos(), parent)
	case *ast.AssignStmt, *ast.ValueSpec:
		assignedPairs(parent, func(target, value ast.Expr) {
			if value == x && !isBlank(target) {
				a.flowTo(variable(a.info, target))
			}
		})
	case *ast.ReturnStmt:
		own := outer[0] == a.decl.Body && !slices.ContainsFunc(outer, isFuncLit)
		a.returned = true
		a.escapes = a.escapes || !own || !isReference(a.signature().Results().At(slices.Index(parent.Results, x)).Type())
	case *ast.CallExpr:
		a.argument(outer, slices.Index(parent.Args, x))
	default:
		a.escapes = true
	}
}

// argument judges a reference that is argument i of the call at the end of path.
func (a *escapeAnalysis) argument(path []ast.Node, i int) {
	call := path[len(path)-1].(*ast.CallExpr)
	name, c := builtin(a.info, call), a.calleeOf(call)
	spread := call.Ellipsis != token.NoPos && i == len(call.Args)-1
	switch {
	case isPostponed(path[len(path)-2]):
		a.escapes = true
	case name == "append" && i == 0:
		a.reference(path)
	case name == "append" && spread, slices.Contains([]string{"len", "cap", "copy", "clear"}, name), a.standardUse(call) != "":
	case c == nil || isFuncLit(c.extent) && !a.isSeenWhenCalled(c.extent):
		a.escapes = true
	case c.signature.Variadic() && !spread && i >= c.signature.Params().Len()-1:
		a.escapes = true
	default:
		a.flowTo(c.signature.Params().At(i))
	}
}
