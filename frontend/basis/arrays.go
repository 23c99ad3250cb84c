package basis

import (
	"go/ast"
	"go/types"
	"slices"
)

// An array type keeps no trace of the constants that its length was computed from. This file finds them in declarations.

// addLengths adds what decides the lengths of the arrays in the type of an expression, and nothing that only decides its value.
func (g *gathering) addLengths(text ast.Node, info *types.Info) {
	ast.Inspect(text, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && info.TypeOf(e) != nil {
			if g.addContainer(info.TypeOf(e)); !spellsArray(info.TypeOf(e)) {
				return false
			}
		}
		switch n := n.(type) {
		case *ast.ArrayType:
			if n.Len != nil {
				g.addNamed(n.Len, info)
			}
		case *ast.CompositeLit:
			if array, ok := n.Type.(*ast.ArrayType); ok && is[*ast.Ellipsis](array.Len) {
				for _, element := range n.Elts {
					if pair, ok := element.(*ast.KeyValueExpr); ok {
						g.addNamed(pair.Key, info)
					}
				}
			}
			if n.Type != nil {
				g.addLengths(n.Type, info)
			}
			return false
		case *ast.Ident:
			obj := info.Uses[n]
			if is[*types.TypeName](obj) || is[*types.Var](obj) && isGlobal(obj) {
				g.add(obj)
			}
			if is[*types.Var](obj) || is[*types.Func](obj) {
				g.trace(obj)
			}
		}
		return !is[*ast.BlockStmt](n)
	})
}

// addContainer adds the declared array, slice, map or pointer type that the elements of t come down to, if there is one.
func (g *gathering) addContainer(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case container:
		g.addContainer(t.Elem())
	case *types.Named:
		if is[container](t.Underlying()) {
			g.add(t.Obj())
		}
	}
}

type container interface{ Elem() types.Type }

// trace is addLengths for the text that gives a variable, a field or a function's results their type.
func (g *gathering) trace(obj types.Object) {
	p := g.packages[obj.Pkg()]
	if p == nil || g.traced[obj] || !spellsArray(obj.Type()) {
		return
	}
	g.traced[obj] = true
	around := pathTo(p, obj.Pos())
	if len(around) < 2 {
		return
	}
	var sources []ast.Expr
	switch declaration := around[1].(type) {
	case *ast.Field:
		sources = []ast.Expr{declaration.Type}
		if i := slices.IndexFunc(around, func(n ast.Node) bool { return is[*ast.TypeSpec](n) }); i >= 0 {
			g.add(p.Info.Defs[around[i].(*ast.TypeSpec).Name])
		}
	case *ast.ValueSpec:
		if sources = declaration.Values; declaration.Type != nil {
			sources = []ast.Expr{declaration.Type}
		}
	case *ast.AssignStmt:
		sources = declaration.Rhs
	case *ast.RangeStmt:
		sources = []ast.Expr{declaration.X}
	case *ast.FuncDecl:
		g.addLengths(declaration.Type.Results, p.Info)
	}
	for _, e := range sources {
		g.addLengths(e, p.Info)
	}
}

// spellsArray reports whether t, written out down to the names of declared types, has an array in it.
func spellsArray(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Array:
		return true
	case *types.Named:
		return slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), spellsArray)
	case *types.Map:
		return spellsArray(t.Key()) || spellsArray(t.Elem())
	case container:
		return spellsArray(t.Elem())
	case *types.Signature:
		return spellsArray(t.Results())
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), holdsArray)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), holdsArray)
	}
	return false
}

func holdsArray(v *types.Var) bool { return spellsArray(v.Type()) }
