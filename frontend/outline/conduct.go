package outline

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/runtime/plan"
)

// Conduct is a [plan.Conduct] whose package variables have yet to be spelt.
type Conduct struct {
	plan.Conduct
	Variables []Variable
}

// A Variable is a [plan.Variable].
type Variable struct {
	*types.Var
	Lent bool
}

// OwnConduct is what the signature and the kernel loops say of f's conduct. The rest is to be found from the declaration.
func (f *Func) OwnConduct() (plan.Conduct, *ast.FuncDecl) {
	fn := f.function
	c := plan.Conduct{
		Name: f.PlanName(), Method: fn.decl.Recv != nil,
		Params:    pathNames(fields(fn.decl.Recv, fn.decl.Type.Params), "argument"),
		Results:   pathNames(fields(fn.decl.Type.Results), "result"),
		Entangled: len(fn.kernels) > 1 || fn.hostTouchesMemory(),
	}
	reduces := fn.annotated.Reduce
	for _, d := range fn.annotated.Marked {
		reduces, c.FastMath = reduces || d.Reduce, c.FastMath || d.FastMath
	}
	c.Regroups = reduces && fn.annotated.Each && fn.updatesFloats(fn.annotated.Decl.Body)
	for _, k := range fn.kernels {
		c.FastMath = c.FastMath || k.FastMath
		c.Entangled = c.Entangled || k.Reduce
		c.Regroups = c.Regroups || c.FastMath || reduces && fn.updatesFloats(k.body)
		c.Scatters = c.Scatters || slices.ContainsFunc(k.histograms, func(h *histogram) bool { return h.form != selection && HoldsFloats(h.typ) })
	}
	return c, fn.decl
}

// pathNames names parameters or results for messages.
func pathNames(list []*ast.Field, anonymous string) (names []string) {
	for _, field := range list {
		for i := range max(1, len(field.Names)) {
			if field.Names != nil && !isBlank(field.Names[i]) {
				names = append(names, field.Names[i].Name)
			} else {
				names = append(names, fmt.Sprint(anonymous, len(names)+1))
			}
		}
	}
	if len(names) == 1 && names[0] == anonymous+"1" {
		names[0] = anonymous
	}
	return names
}

// updatesFloats reports whether some code assigns floats a value that is made of their own.
func (f *function) updatesFloats(body ast.Node) bool {
	for n := range ast.Preorder(body) {
		assign, _ := n.(*ast.AssignStmt)
		for _, target := range f.assignees(n) {
			if !holdsFloats(f.info.TypeOf(target), true) {
				continue
			}
			if assign == nil || assign.Tok != token.ASSIGN || slices.ContainsFunc(assign.Rhs, func(e ast.Expr) bool { return f.repeats(e, target) }) {
				return true
			}
		}
	}
	return false
}

func (f *function) repeats(whole, part ast.Expr) bool {
	for n := range ast.Preorder(whole) {
		if e, ok := n.(ast.Expr); ok && f.same(e, part) {
			return true
		}
	}
	return false
}

// hostTouchesMemory reports whether the code around the kernel loops does more than make arrays and pass values on.
func (f *function) hostTouchesMemory() (touches bool) {
	ast.Inspect(f.decl.Body, func(n ast.Node) bool {
		if slices.ContainsFunc(f.kernels, func(k *kernel) bool { return k.outermost().loop == n }) {
			return false
		}
		switch n := n.(type) {
		case *ast.IndexExpr, *ast.StarExpr, *ast.SelectorExpr, *ast.CompositeLit:
			e := n.(ast.Expr)
			touches = touches || !f.info.Types[e].IsType() && !f.isConstant(e)
		case *ast.ForStmt, *ast.RangeStmt, *ast.BranchStmt:
			touches = true
		case *ast.CallExpr:
			touches = touches || builtin(f.info, n) != "make" && f.runsCode(n)
		}
		return true
	})
	return touches
}

// HoldsFloats reports whether a value of type t may hold or lead to a float.
func HoldsFloats(t types.Type) bool { return holdsFloats(t, false) }

// holdsFloats takes any interface to hold one, if boxed is set.
func holdsFloats(t types.Type, boxed bool) bool {
	seen := map[types.Type]bool{}
	var holds func(types.Type) bool
	holds = func(t types.Type) bool {
		if t == nil || seen[t] {
			return false
		}
		seen[t] = true
		inVar := func(v *types.Var) bool { return holds(v.Type()) }
		return slices.ContainsFunc(underlyingTypes(t), func(u types.Type) bool {
			switch u := u.(type) {
			case *types.Basic:
				return u.Info()&(types.IsFloat|types.IsComplex) != 0
			case *types.Struct:
				return slices.ContainsFunc(slices.Collect(u.Fields()), inVar)
			case *types.Tuple:
				return slices.ContainsFunc(slices.Collect(u.Variables()), inVar)
			case interface{ Elem() types.Type }:
				return holds(u.Elem())
			case *types.Interface:
				_, isParam := types.Unalias(t).(*types.TypeParam)
				return isParam || boxed
			}
			return false
		})
	}
	return holds(t)
}
