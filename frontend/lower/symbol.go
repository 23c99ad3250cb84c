package lower

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// symbolOf is the name by which the host knows a func value of fn, or "" if
// that has an environment, is not the host's, or has a name that cannot be foretold.
func symbolOf(fn *ssa.Function) string {
	if len(fn.FreeVars) > 0 {
		return ""
	}
	return linkerName(fn)
}

func linkerName(fn *ssa.Function) string {
	if fn.Parent() != nil {
		return literalName(fn)
	}
	if len(fn.TypeArgs()) > 0 || fn.TypeParams().Len() > 0 || isGenerated(fn) || isLibrary(packagePath(fn)) {
		return ""
	}
	name, isThunk := strings.CutSuffix(fn.Name(), "$thunk") // of T.M
	switch sig := fn.Signature; {
	case isThunk:
		return methodName(sig.Params().At(0).Type(), name)
	case sig.Recv() != nil:
		return methodName(sig.Recv().Type(), name)
	case name == "_" || strings.HasPrefix(name, "init#"): // numbered across files that depend on the platform
		return ""
	}
	return linkerPath(packageOf(fn)) + "." + name
}

func methodName(receiver types.Type, method string) string {
	format := "%s.%s.%s"
	if p, ok := types.Unalias(receiver).(*types.Pointer); ok {
		format, receiver = "%s.(*%s).%s", p.Elem()
	}
	named, ok := types.Unalias(receiver).(*types.Named)
	if !ok || named.TypeArgs() != nil || named.Obj().Pkg() == nil || isLocal(named) {
		return ""
	}
	return fmt.Sprintf(format, linkerPath(named.Obj().Pkg()), named.Obj().Name(), method)
}

// literalName follows gc, which numbers the literals of a function as it meets them, after dropping dead code.
func literalName(fn *ssa.Function) string {
	parent := fn.Parent()
	outer := linkerName(parent)
	if outer == "" || !keepsAllLiterals(parent) {
		return ""
	}
	order := slices.Clone(parent.AnonFuncs)
	if parent.Syntax() != nil { // package variables go by the order of initialisation
		slices.SortFunc(order, func(a, b *ssa.Function) int { return cmp.Compare(a.Pos(), b.Pos()) })
	}
	return fmt.Sprintf("%s.%s%d", outer, either(parent.Parent() == nil, "func", ""), slices.Index(order, fn)+1)
}

// keepsAllLiterals reports whether gc is sure to compile every literal of fn, and to make up none.
func keepsAllLiterals(fn *ssa.Function) bool {
	live := reachable(fn)
	for _, b := range live {
		for _, instr := range b.Instrs {
			if op, ok := instr.(*ssa.BinOp); ok && isConstant(op.X) && isConstant(op.Y) {
				return false // a switch on a constant
			}
		}
	}
	isLive := func(user ssa.Instruction) bool { return slices.Contains(live, user.Block()) }
	return !slices.ContainsFunc(fn.AnonFuncs, func(literal *ssa.Function) bool {
		return literal.Synthetic != "" || !slices.ContainsFunc(users(literal), isLive)
	})
}

// linkerPath is what the names of a package's symbols start with.
func linkerPath(pkg *types.Package) string { return either(pkg.Name() == "main", "main", pkg.Path()) }

// isGenerated reports whether fn is a probe, or another function that only the compiler sees.
func isGenerated(fn *ssa.Function) bool { return strings.HasPrefix(fn.Name(), "gokernel") }

func isLocal(t *types.Named) bool {
	obj := t.Origin().Obj()
	return obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope()
}

// isInternal reports whether only some packages may import the one at path.
func isInternal(path string) bool {
	return slices.Contains(strings.Split(path, "/"), "internal") || strings.HasPrefix(path, "vendor/")
}
