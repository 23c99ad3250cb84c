package lower

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// substitute is the function that devices run where f calls fn or uses it as a value.
func (f *function) substitute(fn *ssa.Function) *ssa.Function {
	if f.source != nil && f.source.String() == "math.pow" && fn.String() == "math.Pow" {
		return f.cfg.Library["std/math"].Func("PowOfMinusZero") // its one recursive call, for which no kernel should need a stack
	}
	if own := f.replacement(fn); f.source == nil || own != outermost(f.source) {
		return own
	}
	return fn // a replacement may fall back on the original
}

// replacement is the function that stands for fn on a device, which is usually fn itself.
func (l *Lowerer) replacement(fn *ssa.Function) *ssa.Function {
	if fn.Pkg == nil || fn.Pkg.Func(fn.Name()) != fn {
		return fn
	}
	if own, ok := l.counterpart(fn).(*ssa.Function); ok && types.Identical(own.Signature, fn.Signature) {
		return own
	}
	if portable := fn.Pkg.Func(portableName(fn)); portable != nil {
		return portable
	}
	return fn
}

// counterpart is what device/std declares under the name of an exported member of the standard library, if anything.
func (l *Lowerer) counterpart(m ssa.Member) ssa.Member {
	path := m.Package().Pkg.Path()
	own := l.cfg.Library["std/"+strings.TrimPrefix(path, "internal/")]
	if own == nil || !token.IsExported(m.Name()) || !l.cfg.Standard(path) {
		return nil
	}
	return own.Members[m.Name()]
}

// portableName names the Go that a standard package keeps beside the assembly of fn, or is "".
func portableName(fn *ssa.Function) string {
	if rest, ok := strings.CutPrefix(fn.String(), "math.arch"); ok {
		return strings.ToLower(rest)
	}
	if fn.String() == "internal/chacha8rand.block" {
		return "block_generic"
	}
	return ""
}

// isLibrary reports whether an import path is that of a package of device.Source.
func isLibrary(path string) bool { return strings.HasPrefix(path, libraryPath+"/") }
