package opt

import "github.com/gokernel/gokernel/ir"

// A renamer puts variables into SSA form, in a function whose blocks are all reachable.
type renamer struct {
	dom      *ir.DomTree
	frontier [][]*ir.Block // by block ID: where its dominance ends
}

func newRenamer(f *ir.Func) *renamer {
	r := &renamer{dom: f.Dominators(), frontier: make([][]*ir.Block, f.NumBlocks)}
	for _, join := range f.Blocks {
		for _, b := range join.Preds {
			for ; b != r.dom.Parent(join); b = r.dom.Parent(b) {
				known := r.frontier[b.ID]
				if len(known) > 0 && known[len(known)-1] == join {
					break
				}
				r.frontier[b.ID] = append(known, join)
			}
		}
	}
	return r
}

// A variable is something that several blocks assign. It makes a phi only when
// one is asked for, so that none is dead.
type variable struct {
	*renamer
	typ      ir.Type
	name     string
	assigned map[*ir.Block]*ir.Value // what each block that assigns it leaves in it
	joins    map[*ir.Block]bool      // where assignments meet
	starts   map[*ir.Block]*ir.Value // the answers of atStart so far
}

// variable describes one that is assigned on every path to wherever it will be read.
func (r *renamer) variable(t ir.Type, name string, assigned map[*ir.Block]*ir.Value) *variable {
	return &variable{renamer: r, typ: t, name: name, assigned: assigned}
}

// atEnd is what x holds when control leaves b.
func (x *variable) atEnd(b *ir.Block) *ir.Value {
	if v := x.assigned[b]; v != nil {
		return v
	}
	return x.atStart(b)
}

// atStart is what x holds when control enters b.
func (x *variable) atStart(b *ir.Block) *ir.Value {
	if x.starts == nil {
		x.starts, x.joins = map[*ir.Block]*ir.Value{}, map[*ir.Block]bool{}
		for assigner := range x.assigned {
			x.markJoins(assigner)
		}
	}
	switch {
	case x.starts[b] != nil:
	case x.joins[b]:
		phi := b.Func.NewValue(ir.Phi, x.typ)
		phi.Name, x.starts[b] = x.name, phi
		b.Insert(len(b.Phis()), phi)
		for _, p := range b.Preds {
			phi.Args = append(phi.Args, x.atEnd(p))
		}
	default:
		x.starts[b] = x.atEnd(x.dom.Parent(b))
	}
	return x.starts[b]
}

func (x *variable) markJoins(b *ir.Block) {
	for _, join := range x.frontier[b.ID] {
		if !x.joins[join] {
			x.joins[join] = true
			x.markJoins(join)
		}
	}
}
