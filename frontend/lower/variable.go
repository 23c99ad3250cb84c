package lower

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// A capturedKey identifies a variable. Its position alone does not: a generic
// function has it in each instance, and a type switch in each clause.
type capturedKey struct {
	owner  *ssa.Function
	pos    token.Pos
	name   string
	layout *ir.Layout
}

func (l *Lowerer) capturedVar(v *ssa.FreeVar) *ir.Var {
	key := capturedKey{outermost(v.Parent()), v.Pos(), v.Name(), l.Layout(elemOf(v.Type()))}
	if l.captured[key] == nil {
		l.captured[key] = &ir.Var{Kind: ir.Captured, Name: key.name, Layout: key.layout, Unaliased: true}
	}
	known := l.captured[key]
	known.Unaliased = known.Unaliased && !isAddressTaken(v, map[ssa.Value]bool{})
	return known
}

// isAddressTaken reports whether a pointer into the variable at p can come to
// be a value of the program. It follows p into and out of the literals that capture it.
func isAddressTaken(p ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[p] {
		return false
	}
	seen[p] = true
	var related []ssa.Value
	switch p := p.(type) {
	case *ssa.Phi: // joins the copies of a three-clause loop's variable
		related = slices.Clone(p.Edges)
	case *ssa.FreeVar:
		for _, user := range users(p.Parent()) {
			if closure, ok := user.(*ssa.MakeClosure); ok {
				related = append(related, closure.Bindings[slices.Index(p.Parent().FreeVars, p)])
			}
		}
		if related == nil {
			return true // the literal is in dead code, so nothing leads to the variable's other uses
		}
	}
	for _, user := range users(p) {
		switch user := user.(type) {
		case *ssa.UnOp, *ssa.DebugRef:
		case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Phi:
			related = append(related, user.(ssa.Value))
		case *ssa.Store:
			if user.Val == p {
				return true
			}
		case *ssa.MakeClosure:
			literal := user.Fn.(*ssa.Function)
			if literal.Parent() == nil {
				return true // a method value
			}
			related = append(related, literal.FreeVars[slices.Index(user.Bindings, p)])
		default:
			return true
		}
	}
	return slices.ContainsFunc(related, func(q ssa.Value) bool { return isAddressTaken(q, seen) })
}

// packageVar is the Var for g, or nil if a device cannot have it.
func (l *Lowerer) packageVar(g *ssa.Global) *ir.Var {
	v, known := l.globals[g]
	if known {
		return v
	}
	path := g.Pkg.Pkg.Path()
	internal := slices.Contains(strings.Split(path, "/"), "internal") || strings.HasPrefix(path, "vendor/")
	switch own, replaced := l.counterpart(g).(*ssa.Global); {
	case replaced && types.Identical(own.Type(), g.Type()):
		v = l.packageVar(own)
	case isLibrary(path), l.cfg.Standard(path) && (internal || !token.IsExported(g.Name())):
		v = l.replica(g)
	default:
		v = &ir.Var{Kind: ir.PackageVar, Name: g.Name(), Layout: l.Layout(elemOf(g.Type())), Package: path}
	}
	l.globals[g] = v
	return v
}
