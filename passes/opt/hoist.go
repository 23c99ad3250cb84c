package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// Hoist moves the pure values that are the same in every iteration of a loop to just before it.
func Hoist(f *ir.Func) bool {
	changed := prune(f)
	for _, l := range f.NaturalLoops(f.Dominators()).Loops {
		moved := map[*ir.Value]bool{}
		varies := func(v *ir.Value) bool { return l.Contains(v.Block) && !moved[v] }
		var invariants []*ir.Value
		for _, b := range l.Blocks {
			for _, v := range b.Values {
				if worthHoisting(v) && !slices.ContainsFunc(v.Args, varies) {
					moved[v], invariants = true, append(invariants, v)
				}
			}
			b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return moved[v] })
		}
		if invariants != nil {
			insertBeforeEnd(preheader(l), invariants...)
			changed = true
		}
	}
	prune(f) // puts the new blocks in their places
	return changed
}

// worthHoisting leaves out constant displacements, which are free in a load or store and would cost a register.
func worthHoisting(v *ir.Value) bool {
	return speculable(v) && (v.Op != ir.Offset || v.Args[1].Op != ir.Const)
}

// preheader finds or makes a block that is the only way into l, and leads nowhere else.
func preheader(l *ir.NaturalLoop) *ir.Block {
	preds := entries(l)
	if len(preds) == 1 && len(preds[0].Succs) == 1 {
		return preds[0]
	}
	return funnel(preds, l.Header)
}
