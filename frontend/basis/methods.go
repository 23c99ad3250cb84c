package basis

import (
	"go/build/constraint"
	"go/types"
	"path/filepath"

	"github.com/gokernel/gokernel/frontend/outline"
)

// conditionOfMethod says which builds agree with the unit on whether a type declares a method. Those that
// disagree still compile, if the method hides a promoted one or is found by a type assertion. It is nil if all agree.
func (g *gathering) conditionOfMethod(obj types.Object, method string) (c constraint.Expr) {
	named, ok := obj.Type().(*types.Named)
	p := g.packages[obj.Pkg()]
	if !ok || p == nil || named.Obj() != obj || isLocal(obj) {
		return nil
	}
	others := p.Declaring(obj.Name() + "." + method)
	for own := range named.Methods() {
		if own.Name() != method {
			continue
		}
		c = g.fileCondition(own)
		if c == nil || len(others) > 0 || implies(g.fileCondition(obj), c) || !g.asserted[method] && !promotes(named, method) {
			return nil
		}
		return c
	}
	if g.conditionOf(obj) != nil { // the methods of other builds are those of their own type
		return nil
	}
	for _, file := range others {
		c = outline.All(c, outline.Not(outline.Condition(filepath.Base(p.Path(file)), file)))
	}
	return c
}

// promotes reports whether an embedded field of t has a method of some name.
func promotes(t *types.Named, name string) bool {
	structure, ok := t.Underlying().(*types.Struct)
	if !ok {
		return false
	}
	method, _, _ := types.LookupFieldOrMethod(structure, true, t.Obj().Pkg(), name)
	return is[*types.Func](method)
}
