package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// handOver removes the phis that join the addresses of Locals which are not used
// again: each becomes a new Local, and the contents go through phis instead. Go's
// three-clause loops make such a phi of a variable whose address is taken, since
// every iteration has its own.
func handOver(f *ir.Func) bool {
	isAutomatic := func(v *ir.Value) bool { return v.Op == ir.Local && v.Var().Kind == ir.Automatic }
	var joins []*ir.Value
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			if !slices.ContainsFunc(phi.Args, func(a *ir.Value) bool { return !isAutomatic(a) }) {
				joins = append(joins, phi)
			}
		}
	}
	if joins == nil {
		return false
	}
	uses := f.Uses()
	changed := false
	for _, phi := range joins {
		accesses, ok := directAccesses(phi, nil, uses)
		for _, local := range phi.Args {
			own, direct := directAccesses(local, phi, uses)
			ok = ok && direct && local.Var().Layout.Size == phi.Args[0].Var().Layout.Size && !reaches(phi.Block, own, local.Block)
		}
		if ok {
			passContents(phi, accesses)
			changed = true
		}
	}
	f.Sweep()
	return changed
}

// directAccesses lists the loads and stores at constant offsets from p, and
// reports whether those and the phi are all its uses.
func directAccesses(p, phi *ir.Value, uses [][]*ir.Value) (accesses []*ir.Value, all bool) {
	for _, u := range uses[p.ID] {
		switch {
		case u == phi:
		case u.Op == ir.Load, u.Op == ir.Store && u.Args[1] != p:
			accesses = append(accesses, u)
		case u.Op == ir.Offset && u.Args[1].Op == ir.Const:
			more, ok := directAccesses(u, nil, uses)
			if accesses = append(accesses, more...); !ok {
				return nil, false
			}
		default:
			return nil, false
		}
	}
	return accesses, true
}

// reaches reports whether control can get from the start of a block to one of values without entering barred.
func reaches(from *ir.Block, values []*ir.Value, barred *ir.Block) bool {
	var work []*ir.Block
	for _, v := range values {
		work = append(work, v.Block)
	}
	seen := map[*ir.Block]bool{barred: true}
	for ; len(work) > 0; work = work[1:] {
		if b := work[0]; !seen[b] {
			seen[b], work = true, append(work, b.Preds...)
		}
	}
	return from != barred && seen[from]
}

// passContents replaces phi by a Local, filled with whatever the loads among accesses may read.
func passContents(phi *ir.Value, accesses []*ir.Value) {
	join := phi.Block
	fresh := join.Func.NewValue(ir.Local, ir.Ptr)
	fresh.Aux, fresh.Pos = phi.Args[0].Aux, phi.Args[0].Pos
	join.Insert(len(join.Phis()), fresh)
	for _, load := range accesses {
		if load.Op != ir.Load {
			continue
		}
		_, offset := displaced(load.Args[0])
		content := join.Func.NewValue(ir.Phi, load.Type)
		for i, pred := range join.Preds {
			insertAt(pred, len(pred.Values)-1, load.Pos, func(b *ir.Builder) {
				content.Args = append(content.Args, b.EmitAux(ir.Load, load.Type, load.Aux, b.Offset(phi.Args[i], offset)))
			})
		}
		join.Insert(0, content)
		insertAt(join, slices.Index(join.Values, fresh)+1, load.Pos, func(b *ir.Builder) {
			b.EmitAux(ir.Store, ir.Void, load.Aux, b.Offset(fresh, offset), content)
		})
	}
	join.Values = slices.DeleteFunc(join.Values, func(v *ir.Value) bool { return v == phi })
	phi.Replace(fresh)
}

// insertAt puts what emit builds before position at of block.
func insertAt(block *ir.Block, at int, pos *ir.Pos, emit func(*ir.Builder)) {
	scratch := new(ir.Block)
	emit(&ir.Builder{Func: block.Func, Block: scratch, Pos: pos})
	block.Insert(at, scratch.Values...)
}
