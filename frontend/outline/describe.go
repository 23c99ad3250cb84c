package outline

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"path/filepath"
	"slices"

	"github.com/gokernel/gokernel/ir"
)

func (k *kernel) literalNames() literalNames {
	suffix := fmt.Sprintf("%d_%s", k.index, symbol(qualified(k.decl, k.decl.Name.Name)))
	return literalNames{"gokernelIterate" + suffix, "gokernelSeed" + suffix, "gokernelCombine" + suffix}
}

// describe is the loop in one instance of its function.
func (k *kernel) describe(prefix string, typeArgs []types.Type) *Loop {
	l := &Loop{
		Name:     fmt.Sprintf("%s_loop%d", prefix, k.index+1),
		Pos:      k.fset.Position(k.outermost().loop.Pos()),
		Exact:    k.accumulators != nil && k.isExact(),
		Exposed:  k.exposesAccumulator(),
		literals: k.literalNames(),
		order:    k.describeOrder(),

		Reduce: k.Reduce, Unchecked: k.Unchecked && !k.isOptional(), FastMath: k.FastMath, Fused: k.isOptional(),
	}
	l.Plain = k.isExact() && areExact(k.scans()) && !slices.ContainsFunc(k.inner, func(in *innerLoop) bool { return in.marked && !in.isExact() })
	if k.fusion != nil {
		l.Replaces = len(k.fusion.members)
	} else if k.isOptional() {
		l.Replaces = 1
	}
	for _, a := range k.axes {
		l.Axes = append(l.Axes, k.describeAxis(a, typeArgs))
		for _, e := range k.reloaded(a) {
			l.Header = append(l.Header, k.spanOf(e))
		}
	}
	if k.inOrder != "" {
		l.InOrder = fmt.Sprintf("%s:%d: %s", filepath.Base(l.Pos.Filename), l.Pos.Line, k.inOrder)
	}
	for _, s := range k.stranded {
		l.Stranded = append(l.Stranded, k.spanOf(s))
	}
	for _, in := range k.inner {
		l.Inner = append(l.Inner, k.spanOf(in.outermost().loop))
	}
	for _, h := range k.histograms {
		l.Speculated = append(l.Speculated, h.speculated(k.fset)...)
	}
	for _, a := range k.accumulators {
		for _, u := range a.updates {
			if u.speculatedFrom < u.speculatedTo {
				l.Speculated = append(l.Speculated, ir.Span{From: k.fset.Position(u.speculatedFrom), To: k.fset.Position(u.speculatedTo)})
			}
		}
	}
	return l
}

func (f *function) spanOf(n ast.Node) ir.Span {
	return ir.Span{From: f.fset.Position(n.Pos()), To: f.fset.Position(n.End())}
}

// Assumed lists the parts of loop headers that kernels take for granted: constants, and arrays that are ranged over.
// The stub evaluates the rest.
func (f *Func) Assumed() (constants, arrays []ast.Expr) {
	for _, k := range f.function.kernels {
		for _, a := range k.axes {
			switch {
			case a.span == nil:
				constants = append(constants, a.start, a.step)
			case a.array == nil:
				constants = append(constants, a.operand)
			default:
				arrays = append(arrays, a.operand)
			}
		}
	}
	return slices.DeleteFunc(constants, func(e ast.Expr) bool { return !f.function.isConstant(e) }), arrays
}

// describeAxis gives what is known of a counter in one instance.
func (f *function) describeAxis(a *axis, typeArgs []types.Type) ir.Axis {
	known := func(e ast.Expr) *int64 {
		if value := f.info.Types[e].Value; value != nil {
			if n, exact := constant.Int64Val(constant.ToInt(value)); exact {
				return &n
			}
		}
		return nil
	}
	out := ir.Axis{Signed: !mayBe(f.substitute(a.typ, typeArgs), types.IsUnsigned), Step: new(int64(1))}
	if a.span != nil {
		out.Start = new(int64(0))
		if a.array != nil {
			out.Count = new(a.array.Len())
		} else if n := known(a.operand); n != nil {
			out.Count = new(max(*n, 0))
		}
		return out
	}
	if a.offset == nil {
		out.Start = known(a.start)
	}
	if a.step != nil {
		out.Step = known(a.step)
	}
	if out.Step != nil && a.down {
		*out.Step = -*out.Step
	}
	if bound := known(a.bound); out.Start != nil && out.Step != nil && bound != nil && f.isSpeltOut(a.bound) {
		out.Count = tripCount(*out.Start, *bound, *out.Step, a.test)
	}
	return out
}

// isSpeltOut reports whether the function's own file decides the constant e, so that it is the same in every build.
func (f *function) isSpeltOut(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.SUB && f.isSpeltOut(e.X)
	case *ast.BinaryExpr:
		return f.isSpeltOut(e.X) && f.isSpeltOut(e.Y)
	case *ast.Ident:
		for _, file := range f.pkg.Files {
			if within(e.Pos(), file) {
				return f.isSpeltOut(f.valueIn(file, f.info.Uses[e]))
			}
		}
	}
	return false
}

// valueIn is the expression that file gives for the constant c, or nil.
func (f *function) valueIn(file *ast.File, c types.Object) ast.Expr {
	for n := range ast.Preorder(file) {
		if spec, ok := n.(*ast.ValueSpec); ok {
			for i, value := range spec.Values {
				if f.info.Defs[spec.Names[i]] == c {
					return value
				}
			}
		}
	}
	return nil
}

// tripCount is that of a loop that steps toward its bound, or else nil.
func tripCount(start, bound, step int64, test token.Token) *int64 {
	if step < 0 {
		start, bound, step, test = bound, start, -step, mirrored[test]
	}
	switch distance := bound - start; {
	case step <= 0 || bound <= start || distance < 0 || distance == math.MaxInt64:
	case test == token.LSS, test == token.NEQ && distance%step == 0:
		return new((distance-1)/step + 1)
	case test == token.LEQ:
		return new(distance/step + 1)
	}
	return nil
}
