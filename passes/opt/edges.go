package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// incoming is what the phis of succ take when control comes from pred.
func incoming(pred, succ *ir.Block) []*ir.Value {
	i := succ.PredIndex(pred)
	var operands []*ir.Value
	for _, phi := range succ.Phis() {
		operands = append(operands, phi.Args[i])
	}
	return operands
}

// link adds an edge, along which the phis of succ take operands.
func link(pred, succ *ir.Block, operands []*ir.Value) {
	pred.Link(succ)
	for i, phi := range succ.Phis() {
		phi.Args = append(phi.Args, operands[i])
	}
}

// retarget makes the edge from pred to old lead to succ, whose phis take operands.
func retarget(pred, old, succ *ir.Block, operands []*ir.Value) {
	first := pred.Succs[0] == old
	pred.Unlink(old)
	link(pred, succ, operands)
	if first {
		slices.Reverse(pred.Succs)
	}
}

// unlinkAll removes the edges that leave b.
func unlinkAll(b *ir.Block) {
	for len(b.Succs) > 0 {
		b.Unlink(b.Succs[0])
	}
}

// dropBranch turns the branch that ends b into a jump, by removing its edge to succ.
func dropBranch(b, succ *ir.Block) {
	b.Unlink(succ)
	b.End().Become(ir.Jump)
}

// taken is the index of the successor that a branch on the constant cond takes.
func taken(cond int64) int { return int(1 - cond) }

// prune removes the blocks that control cannot reach, and reports whether there
// were any. It puts the others in reverse postorder.
func prune(f *ir.Func) bool {
	order := f.ReversePostorder()
	reached := make([]bool, f.NumBlocks)
	for _, b := range order {
		reached[b.ID] = true
	}
	for _, b := range f.Blocks {
		if !reached[b.ID] {
			unlinkAll(b)
		}
	}
	changed := len(order) < len(f.Blocks)
	f.Blocks = order
	return changed
}

// headers marks, by ID, the blocks at which a cycle closes. The blocks of f are in reverse postorder.
func headers(f *ir.Func) []bool {
	seen, header := make([]bool, f.NumBlocks), make([]bool, f.NumBlocks)
	for _, b := range f.Blocks {
		seen[b.ID] = true
		for _, s := range b.Succs {
			header[s.ID] = header[s.ID] || seen[s.ID]
		}
	}
	return header
}

// entries are the predecessors of the header of l that lie outside it.
func entries(l *ir.NaturalLoop) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(l.Header.Preds), l.Contains)
}
