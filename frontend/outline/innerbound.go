package outline

import (
	"go/ast"
	"go/types"
	"slices"
)

// A shared loop is counted before its first iteration, where the plain one evaluates its bound and step for each.
// The directive promises that they stay fixed, so this file looks only for signs that they do not.

// mayMoveBound reports whether an inner loop seems to write what its header keeps loading.
// That two variables from outside the iteration lead to different memory is for the host to check.
func (k *kernel) mayMoveBound(in *innerLoop) bool {
	written := in.storesOf(in.body)
	return slices.ContainsFunc(in.reloaded(in.outermost()), func(e ast.Expr) bool {
		header := in.storesOf(e).extents
		return slices.ContainsFunc(in.reads(e), func(m mention) bool { return k.assignsInside(in, m.place) }) ||
			slices.ContainsFunc(slices.Concat(written.targets, written.filledMaps()), func(target phrase) bool {
				return slices.ContainsFunc(header, func(code ast.Node) bool { return in.seemsRead(target, code) })
			})
	})
}

// assignsInside reports whether the inner loop's own text may assign p, or take its address, under any name.
func (k *kernel) assignsInside(in *innerLoop, p place) bool {
	if p.isAddress() {
		p = p.then(indirect)
	}
	p = k.traceInner(in, p)
	targets := slices.Clone(in.written)
	for n := range ast.Preorder(in.body) {
		if e, ok := n.(*ast.UnaryExpr); ok && in.addressed(e) != nil {
			targets = append(targets, e.X)
		}
	}
	return slices.ContainsFunc(targets, func(target ast.Expr) bool {
		q := k.traceInner(in, in.placeOf(target))
		return k.mayMeet(p, q) && len(q.steps) <= len(p.steps) && q.indirections() == p.indirections()
	})
}

// seemsRead reports whether code names the field or variable that target is in, or one that a pointer in target may lead to.
func (in *innerLoop) seemsRead(target phrase, code ast.Node) bool {
	t, written := target.info.TypeOf(target.expr), tailOf(target.expr)
	element, _ := ast.Unparen(target.expr).(*ast.IndexExpr)
	if element != nil && is[*types.Map](target.info.TypeOf(element.X)) { // which may change its length
		written = tailOf(element.X)
	}
	for n := range ast.Preorder(code) {
		e, ok := n.(ast.Expr)
		if !ok {
			continue
		}
		read := tailOf(e)
		switch end := written.end.(type) {
		case *ast.SelectorExpr:
			field, ok := read.end.(*ast.SelectorExpr)
			if ok && field.Sel.Name == end.Sel.Name && read.indexes == written.indexes {
				return true
			}
		case *ast.Ident:
			if v := variable(in.info, read.end); v != nil && v == variable(target.info, end) && read.indexes == written.indexes {
				return true
			}
		case *ast.StarExpr:
			_, isIndirect := read.end.(*ast.StarExpr)
			if v := variable(in.info, e); v != nil && in.exposed[v] && kindsOf(v.Type())&kindsOf(t) != 0 || isIndirect && isInteger(t) {
				return true
			}
		}
	}
	return false
}

// filledMaps is the maps that the code clears or deletes from.
func (s *stores) filledMaps() []phrase {
	return slices.DeleteFunc(slices.Clone(s.filled), func(p phrase) bool { return !is[*types.Map](p.info.TypeOf(p.expr)) })
}

// A tail is the last variable, field or indirection on the way to a place, and the number of indexes after that.
// It needs no types, so it serves for callees in any package.
type tail struct {
	end     ast.Expr
	indexes int
}

func tailOf(e ast.Expr) (t tail) {
	for {
		switch x := ast.Unparen(e).(type) {
		case *ast.IndexExpr:
			e = x.X
			t.indexes++
		case *ast.SliceExpr:
			e = x.X
		default:
			t.end = x
			return t
		}
	}
}
