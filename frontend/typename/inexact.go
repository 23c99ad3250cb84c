package typename

import (
	"go/types"
	"strings"
)

// probePrefix starts the name of a probe, whose local types repeat those of an annotated function.
const probePrefix = "gokernelProbe_"

// isInexact reports whether a type's name may not be enough to find it: its
// package declares another by that name, or it is local to an instance of a
// generic function, whose type arguments go/ssa does not record in it.
func isInexact(obj *types.TypeName) bool {
	if obj.Parent() == nil {
		return true
	}
	top := obj.Pkg().Scope()
	probes := map[*types.Scope]bool{}
	for _, name := range top.Names() {
		if f, ok := top.Lookup(name).(*types.Func); ok && strings.HasPrefix(name, probePrefix) {
			probes[f.Scope()] = true
		}
	}
	return declarations(top, obj.Name(), probes) > 1
}

// declarations counts the defined types of a name in a scope and those within it.
func declarations(scope *types.Scope, name string, skip map[*types.Scope]bool) (count int) {
	if obj, ok := scope.Lookup(name).(*types.TypeName); ok {
		if _, defined := obj.Type().(*types.Named); defined && !obj.IsAlias() {
			count++
		}
	}
	for inner := range scope.Children() {
		if !skip[inner] {
			count += declarations(inner, name, skip)
		}
	}
	return count
}
