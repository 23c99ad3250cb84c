package lower

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// substitute is the function that devices run for fn.
func (f *function) substitute(fn *ssa.Function) *ssa.Function {
	if packagePath(fn) != "math" || fn.Parent() != nil {
		return fn
	}
	name := fn.Name()
	if name == "Pow" && f.source.String() == "math.pow" {
		return f.cfg.Library["std/math"].Func("PowOfMinusZero") // its one recursive call, for which no kernel should need a stack
	}
	if own := f.cfg.Library["std/math"].Func(name); own != nil && token.IsExported(name) && types.Identical(own.Signature, fn.Signature) {
		return own
	}
	// Beside each archExp in assembly, package math has an exp in Go.
	if rest, ok := strings.CutPrefix(name, "arch"); ok {
		if portable := fn.Pkg.Func(strings.ToLower(rest)); portable != nil {
			return portable
		}
	}
	return fn
}
