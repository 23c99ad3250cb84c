package conduct

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/frontend/outline"
)

// A reader takes account of the syntax of one package.
type reader struct {
	*survey
	info *types.Info
}

func (r reader) read(n ast.Node, stack []ast.Node) (descend bool) {
	if e, ok := n.(ast.Expr); ok {
		if tv := r.info.Types[e]; tv.Value != nil || tv.IsType() {
			return false
		} else if tv.IsValue() {
			r.value(e, tv.Type)
		}
	}
	switch n := n.(type) {
	case *ast.Ident:
		r.identifier(n, stack)
	case *ast.SelectorExpr:
		if selection := r.info.Selections[n]; selection != nil {
			r.noteEmbedded(selection.Recv(), selection.Index())
		}
	case *ast.CallExpr:
		r.call(n)
	case *ast.SliceExpr:
		r.Reslices = true
	case *ast.BinaryExpr:
		r.Decides = r.Decides || n.Op.Precedence() == token.EQL.Precedence() && r.hasFloats(n.X)
	case *ast.SwitchStmt:
		r.Decides = r.Decides || n.Tag != nil && r.hasFloats(n.Tag)
	case *ast.RangeStmt:
		switch r.info.TypeOf(n.X).Underlying().(type) {
		case *types.Map:
			r.Unordered = true
		case *types.Chan:
			r.obstruct(n.Pos(), "receives from a channel")
		}
	case *ast.UnaryExpr:
		if n.Op == token.ARROW && !r.isDone(n.X) {
			r.obstruct(n.Pos(), "receives from a channel")
		}
	case *ast.SendStmt:
		r.obstruct(n.Pos(), "sends on a channel")
	case *ast.GoStmt:
		r.obstruct(n.Pos(), "starts a goroutine")
	}
	return true
}

func (r reader) hasFloats(e ast.Expr) bool { return outline.HoldsFloats(r.info.TypeOf(e)) }

// isDone reports whether e is a context's channel, from which nothing is taken.
func (r reader) isDone(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	f, _ := typeutil.Callee(r.info, call).(*types.Func)
	return f != nil && f.FullName() == "(context.Context).Done"
}

func (r reader) value(e ast.Expr, t types.Type) {
	if m, ok := t.Underlying().(*types.Map); ok {
		r.Decides = r.Decides || outline.HoldsFloats(m.Key())
	}
	switch t := types.Unalias(pointee(t)).(type) {
	case *types.Basic:
		r.Single = r.Single || t.Kind() == types.Float32 || t.Kind() == types.Complex64
	case *types.Named:
		if r.isOutsideWorld(t) {
			r.obstruct(e.Pos(), "uses a "+t.Obj().Pkg().Name()+"."+t.Obj().Name())
		}
	}
}

func (r reader) identifier(id *ast.Ident, stack []ast.Node) {
	switch obj := r.info.Uses[id].(type) {
	case *types.Func:
		r.mention(obj, id.Pos(), stack)
	case *types.Var:
		if obj.IsField() {
			r.note(&r.Fields, obj.Name())
			r.expectFuncs(obj.Type())
		} else if obj.Parent() == obj.Pkg().Scope() {
			r.variable(obj, id, stack)
		}
	case *types.Builtin:
		switch name := obj.Name(); name {
		case "append":
			r.Reslices, r.appends = true, true
		case "cap":
			r.Reslices, r.readsCapacity = true, true
		case "print", "println", "close":
			r.obstruct(id.Pos(), "calls "+name)
		case "Add", "Slice": // they may reach beyond what was copied
			r.obstruct(id.Pos(), "calls unsafe."+name)
		}
	}
}

func (r reader) call(call *ast.CallExpr) {
	floats := slices.ContainsFunc(call.Args, r.hasFloats)
	if r.info.Types[call.Fun].IsType() {
		if floats && mayBeInteger(r.info.TypeOf(call)) {
			r.Decides, r.Truncates = true, true
		}
		return
	}
	f, _ := typeutil.Callee(r.info, call).(*types.Func)
	if f == nil || f.Pkg() == nil || !r.Standard(f.Pkg().Path()) {
		return
	}
	r.Decides = r.Decides || floats && !isContinuous(f)
	for _, arg := range call.Args {
		if _, basic := types.Unalias(r.info.TypeOf(arg)).(*types.Basic); !basic && slices.Contains([]string{"errors", "fmt"}, f.Pkg().Path()) {
			for _, name := range describers {
				r.invoke(name)
			}
		}
	}
}

func mayBeInteger(t types.Type) bool {
	_, generic := types.Unalias(t).(*types.TypeParam)
	basic, _ := t.Underlying().(*types.Basic)
	return generic || basic != nil && basic.Info()&types.IsInteger != 0
}
