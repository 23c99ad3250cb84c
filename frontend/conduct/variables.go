package conduct

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// variable takes account of one mention of a package variable.
func (r reader) variable(v *types.Var, id *ast.Ident, stack []ast.Node) {
	part, stack := r.widen(id, stack)
	if path := v.Pkg().Path(); r.Standard(path) {
		if r.isWritten(part, stack) || !isConfined(path) && !isInert(v.Type()) {
			r.obstruct(id.Pos(), "uses "+v.Pkg().Name()+"."+v.Name())
		}
		return
	}
	r.expectFuncs(v.Type())
	r.lent[v] = r.lent[v] || r.isWritten(part, stack) || !r.onlyYieldsInert(part, stack)
}

// widen goes from a variable to the field, element or pointee of it that is used, and returns what encloses that.
func (r reader) widen(e ast.Expr, stack []ast.Node) (ast.Expr, []ast.Node) {
	for ; ; e, stack = stack[len(stack)-1].(ast.Expr), stack[:len(stack)-1] {
		switch outer := stack[len(stack)-1].(type) {
		case *ast.ParenExpr, *ast.StarExpr:
		case *ast.IndexExpr:
			if outer.X != e {
				return e, stack
			}
		case *ast.SelectorExpr:
			if selection := r.info.Selections[outer]; selection != nil && selection.Kind() != types.FieldVal {
				return e, stack
			}
		default:
			return e, stack
		}
	}
}

// isWritten reports whether e is assigned, or its address taken.
func (r reader) isWritten(e ast.Expr, stack []ast.Node) bool {
	switch outer := stack[len(stack)-1].(type) {
	case *ast.AssignStmt:
		return slices.Contains(outer.Lhs, e)
	case *ast.IncDecStmt:
		return true
	case *ast.RangeStmt:
		return outer.X != e
	case *ast.UnaryExpr:
		return outer.Op == token.AND
	case *ast.SliceExpr:
		_, array := r.info.TypeOf(e).Underlying().(*types.Array)
		return array
	case *ast.SelectorExpr:
		_, wantsPointer := r.info.Uses[outer.Sel].(*types.Func).Signature().Recv().Type().(*types.Pointer)
		_, isPointer := r.info.TypeOf(e).Underlying().(*types.Pointer)
		return wantsPointer && !isPointer
	}
	return false
}

// onlyYieldsInert reports whether nothing can be written through what is made of e.
func (r reader) onlyYieldsInert(e ast.Expr, stack []ast.Node) bool {
	switch outer := stack[len(stack)-1].(type) {
	case *ast.CallExpr:
		if id, ok := outer.Fun.(*ast.Ident); ok && r.info.Uses[id] == types.Universe.Lookup("len") {
			return true
		}
	case *ast.RangeStmt:
		return !slices.ContainsFunc([]ast.Expr{outer.Key, outer.Value}, func(v ast.Expr) bool {
			return v != nil && r.info.TypeOf(v) != nil && !isInert(r.info.TypeOf(v))
		})
	}
	return isInert(r.info.TypeOf(e))
}

var errorType = types.Universe.Lookup("error").Type()

// isInert reports whether a value of type t leads to nothing that may be written.
func isInert(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() != types.UnsafePointer
	case *types.Signature:
		return true
	case *types.Array:
		return isInert(u.Elem())
	case *types.Tuple:
		return isInert(u.At(0).Type()) // v, ok
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !isInert(f.Type()) })
	}
	return types.Identical(t, errorType)
}
