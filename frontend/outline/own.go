package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// An ownership says whether different iterations reach different places by one expression.
type ownership uint8

const (
	common   ownership = iota // bins[x[i]]: nothing in the text keeps them apart
	doubtful                  // out[i+j], bins[hash(i)], edges[i].to.hits
	owned                     // y[i], c[i*n+j]: the passes and the runtime confirm it
)

func (k *kernel) ownership(p place) ownership {
	least := owned
	for _, a := range k.axes {
		along := common
		for i, s := range p.steps {
			switch {
			case s.counted == a || s.index != nil && k.separates(s.index, a.counter):
				along = owned
			case s.index != nil && k.follows(s.index, a.counter):
				along = max(along, doubtful)
			case s == indirect && i > 0 && p.steps[i-1].isField() && (i+1 == len(p.steps) || p.steps[i+1].isField()):
				along = min(along, doubtful) // many elements may hold the same pointer
			}
		}
		least = min(least, along)
	}
	return least
}

// separates reports whether index is a sum of multiples of counters, in which no other moves in step with this one.
func (k *kernel) separates(index ast.Expr, counter *types.Var) bool {
	sum, ok := expansion{kernel: k}.multiples(index)
	return ok && counter != nil && slices.ContainsFunc(sum, func(m multiple) bool {
		slides := func(other multiple) bool { return other.counter != counter && slices.Equal(other.scale, m.scale) }
		return m.counter == counter && !slices.ContainsFunc(sum, slides)
	})
}

// A multiple is a counter, of an axis or of an inner loop, times some invariant factors.
type multiple struct {
	counter *types.Var // nil for another value of known range, such as k%3
	scale   []string   // sorted
}

// An expansion reads an integer as a sum of multiples, leaving out what is invariant.
type expansion struct {
	*kernel
	arguments map[*types.Var][]multiple // for the parameters of the function that it is in
	depth     int
}

func (x expansion) multiples(e ast.Expr) (sum []multiple, ok bool) {
	if !x.varies(e) {
		return nil, true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return x.variable(variable(x.info, e))
	case *ast.UnaryExpr:
		return x.multiples(e.X)
	case *ast.BinaryExpr:
		return x.operation(e)
	case *ast.CallExpr:
		if !x.info.Types[e.Fun].IsType() {
			return x.call(e)
		} else if always(x.info.TypeOf(e), isWideInteger) {
			return x.multiples(e.Args[0])
		}
	}
	return nil, false
}

var narrowKinds = []types.BasicKind{types.Int8, types.Uint8, types.Int16, types.Uint16}

func isWideInteger(underlying types.Type) bool {
	t, ok := underlying.(*types.Basic)
	return ok && t.Info()&types.IsInteger != 0 && !slices.Contains(narrowKinds, t.Kind())
}

func (x expansion) varies(e ast.Expr) bool {
	for _, obj := range x.mentions(e) {
		if v, ok := obj.(*types.Var); ok && !v.IsField() {
			if sum, ok := x.variable(v); !ok || sum != nil {
				return true
			}
		}
	}
	return false
}

func (x expansion) variable(v *types.Var) ([]multiple, bool) {
	if sum, ok := x.arguments[v]; ok {
		return sum, true
	}
	itself := []multiple{{counter: v}}
	switch {
	case slices.ContainsFunc(x.axes, func(a *axis) bool { return a.counter == v }):
		return itself, true
	case !x.isPrivate(v):
		return nil, !slices.ContainsFunc(x.written, func(e ast.Expr) bool { return variable(x.info, e) == v })
	}
	definition := x.definitions[v]
	switch loop := x.loopOf(v).(type) {
	case *ast.RangeStmt:
		return itself, variable(x.info, loop.Key) == v
	case *ast.ForStmt:
		if definition != nil && !x.isSteady(v) {
			start, ok := x.multiples(definition)
			return append(itself, start...), ok
		}
	}
	if definition == nil || !x.isSteady(v) {
		return nil, false
	}
	return x.multiples(definition)
}

func (x expansion) operation(e *ast.BinaryExpr) ([]multiple, bool) {
	left, leftOK := x.multiples(e.X)
	right, rightOK := x.multiples(e.Y)
	shift, _ := ast.Unparen(e.X).(*ast.BinaryExpr)
	switch {
	case (e.Op == token.REM || e.Op == token.AND) && !x.varies(e.Y):
		return []multiple{{}}, true
	case !leftOK || !rightOK:
	case e.Op == token.ADD || e.Op == token.SUB || e.Op == token.OR && shift != nil && shift.Op == token.SHL:
		return slices.Concat(left, right), true
	case (e.Op == token.MUL || e.Op == token.SHL) && right == nil:
		return scaled(left, e.Op.String()+types.ExprString(e.Y)), true
	case e.Op == token.MUL && left == nil:
		return scaled(right, e.Op.String()+types.ExprString(e.X)), true
	}
	return nil, false
}

func scaled(sum []multiple, factor string) (product []multiple) {
	for _, m := range sum {
		scale := append(slices.Clone(m.scale), factor)
		slices.SortFunc(scale, strings.Compare)
		product = append(product, multiple{m.counter, scale})
	}
	return product
}

// call looks into a function of the package that only returns an expression, such as m.index(i, j).
func (x expansion) call(e *ast.CallExpr) ([]multiple, bool) {
	const maxDepth = 4
	callee := typeutil.StaticCallee(x.info, e)
	if callee == nil || x.depth == maxDepth || x.varies(e.Fun) || callee.Signature().Params().Len() != len(e.Args) {
		return nil, false
	}
	inside := expansion{x.kernel, map[*types.Var][]multiple{}, x.depth + 1}
	maps.Copy(inside.arguments, x.arguments)
	for i, arg := range e.Args {
		sum, ok := x.multiples(arg)
		if !ok {
			return nil, false
		}
		inside.arguments[callee.Origin().Signature().Params().At(i)] = sum
	}
	if result := x.soleResult(callee.Origin()); result != nil {
		return inside.multiples(result)
	}
	return nil, false
}

// soleResult is the expression that fn's one statement returns, or nil.
func (f *function) soleResult(fn *types.Func) ast.Expr {
	for _, file := range f.pkg.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && f.info.Defs[decl.Name] == fn && decl.Body != nil && len(decl.Body.List) == 1 {
				if s, ok := decl.Body.List[0].(*ast.ReturnStmt); ok && len(s.Results) == 1 {
					return s.Results[0]
				}
			}
		}
	}
	return nil
}
