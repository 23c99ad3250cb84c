package stack

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// A recovery says how the values that are live at a cut are had again after it.
type recovery struct {
	kept       []*ir.Value // in a record, or in slots
	recomputed []*ir.Value // each after its operands
}

// recovery keeps only what cannot be worked out in one cheap step from the rest.
// Of the address of a field it keeps the base, which others may share.
func (b *body) recovery(c *cut) (r recovery) {
	live, seen := map[*ir.Value]bool{}, map[*ir.Value]bool{b.frame: true}
	for _, v := range c.live {
		live[v] = true
	}
	everywhere := func(v *ir.Value) bool { return v.Block == nil || v.Block == b.m.Entry() }
	missing := func(v *ir.Value) bool { return !live[v] && !everywhere(v) }
	var need func(*ir.Value)
	need = func(v *ir.Value) {
		if seen[v] || everywhere(v) {
			return
		}
		seen[v] = true
		switch {
		case v.Op == ir.Copy && v.Args[0].Op != ir.Local:
			r.kept = append(r.kept, v) // its slot will hold something else
		case v.Op == ir.Offset && v.Args[1].Op == ir.Const, cheap(v.Op) && !slices.ContainsFunc(v.Args, missing):
			for _, a := range v.Args {
				need(a)
			}
			r.recomputed = append(r.recomputed, v)
		default:
			r.kept = append(r.kept, v)
		}
	}
	for _, v := range c.live {
		need(v)
	}
	return r
}

func cheap(op ir.Op) bool {
	return op.Is(ir.Pure) && !op.Is(ir.Partial) && op != ir.FDiv && op != ir.FSqrt && op != ir.Extract
}

// recompute adds to values, which maps the kept ones to their stand-ins.
func (r recovery) recompute(b *ir.Builder, values map[*ir.Value]*ir.Value) {
	for _, v := range r.recomputed {
		w := b.EmitAux(v.Op, v.Type, v.Aux, slices.Clone(v.Args)...)
		w.Int, values[v] = v.Int, w
		for i, a := range w.Args {
			if values[a] != nil {
				w.Args[i] = values[a]
			}
		}
	}
}
