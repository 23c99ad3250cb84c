package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// A duplicator copies parts of a function. Until repair, every operand names an
// original, and means whichever of its copies ran last.
type duplicator struct {
	f      *ir.Func
	copies map[*ir.Value]map[*ir.Block]*ir.Value
}

func newDuplicator(f *ir.Func) *duplicator {
	return &duplicator{f, map[*ir.Value]map[*ir.Block]*ir.Value{}}
}

// peel copies a region that is entered only at its first block, and sends the
// edges from preds to the copy. The copy's edges to that block lead to the
// original. It returns the copy of each block.
func (d *duplicator) peel(region, preds []*ir.Block) map[*ir.Block]*ir.Block {
	head := region[0]
	twins := map[*ir.Block]*ir.Block{}
	for _, b := range region {
		twins[b] = d.f.NewBlock()
		for _, v := range b.Values {
			d.copyInto(twins[b], v)
		}
	}
	for _, p := range preds {
		retarget(p, head, twins[head], incoming(p, head))
	}
	for _, b := range region {
		for _, s := range b.Succs {
			target := s
			if twins[s] != nil && s != head {
				target = twins[s]
			}
			link(twins[b], target, incoming(b, s))
		}
	}
	return twins
}

func (d *duplicator) copyInto(b *ir.Block, v *ir.Value) {
	w := d.f.NewValue(v.Op, v.Type)
	w.Space, w.Int, w.Aux, w.Name, w.Pos = v.Space, v.Int, v.Aux, v.Name, v.Pos
	if v.Op != ir.Phi {
		w.Args = slices.Clone(v.Args)
	}
	b.Append(w)
	if d.copies[v] == nil {
		d.copies[v] = map[*ir.Block]*ir.Value{v.Block: v}
	}
	d.copies[v][b] = w
}

// repair restores SSA form, and reports whether anything was copied.
func (d *duplicator) repair() bool {
	if len(d.copies) == 0 {
		return false
	}
	prune(d.f)
	r := newRenamer(d.f)
	variables := map[*ir.Value]*variable{}
	for _, v := range slices.Collect(d.f.Values()) {
		for i, a := range v.Args {
			if d.copies[a] == nil {
				continue
			}
			if variables[a] == nil {
				variables[a] = r.variable(a.Type, a.Name, d.copies[a])
			}
			user := v.Block
			if v.Op == ir.Phi {
				user = user.Preds[i]
			}
			v.Args[i] = variables[a].atEnd(user)
		}
	}
	return true
}
