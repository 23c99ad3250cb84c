package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// JoinLatches leaves each loop with one latch.
func JoinLatches(f *ir.Func) {
	for _, l := range f.NaturalLoops(f.Dominators()).Loops {
		if len(l.Latches) > 1 {
			funnel(l.Latches, l.Header)
		}
	}
}

// funnel leads the edges from preds to succ through a new block.
func funnel(preds []*ir.Block, succ *ir.Block) *ir.Block {
	b := &ir.Builder{Func: succ.Func, Block: succ.Func.NewBlock()}
	operands := incoming(preds[0], succ)
	var differing []int
	for i, phi := range succ.Phis() {
		if slices.ContainsFunc(preds, func(p *ir.Block) bool { return phi.Args[succ.PredIndex(p)] != operands[i] }) {
			operands[i], differing = b.Emit(ir.Phi, phi.Type), append(differing, i)
			operands[i].Name = phi.Name
		}
	}
	for _, p := range preds {
		all, joined := incoming(p, succ), make([]*ir.Value, len(differing))
		for k, i := range differing {
			joined[k] = all[i]
		}
		retarget(p, succ, b.Block, joined)
	}
	b.Emit(ir.Jump, ir.Void)
	link(b.Block, succ, operands)
	return b.Block
}
