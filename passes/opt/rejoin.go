package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// Rejoin makes early returns pass through the places where the branches around them meet.
//
// A GPU's assembler gathers the threads of a warp only where all ways from a branch arrive, or at a loop's
// end. After a branch around an early return they would stay apart, and part further at each such branch.
func Rejoin(f *ir.Func, isEarly func(ret *ir.Value) bool) bool {
	prune(f)
	var early, ordinary []*ir.Block
	for _, b := range f.Blocks {
		if end := b.End(); end.Op == ir.Return && isEarly(end) {
			early = append(early, b)
		} else if end.Op == ir.Return {
			ordinary = append(ordinary, b)
		}
	}
	if early == nil || ordinary == nil {
		return false
	}
	exit := joinReturns(early)
	joinReturns(ordinary)
	prune(f)

	dom := f.Dominators()
	loops := f.NaturalLoops(dom)
	ends := map[*ir.Block]*ir.Block{} // of the blocks that have been split
	for _, join := range dom.Order {
		if join == exit || len(join.Preds) < 2 || loops.Innermost(join) != nil {
			continue
		}
		fork := dom.Parent(join)
		if end := ends[fork]; end != nil {
			fork = end
		}
		if arms := between(fork, join, exit); slices.ContainsFunc(exit.Preds, arms.has) {
			ends[join] = arms.detour(join, exit)
		}
	}
	return true
}

// joinReturns leads some returns to a block that has only phis and a return.
func joinReturns(blocks []*ir.Block) *ir.Block {
	b := &ir.Builder{Func: blocks[0].Func, Block: blocks[0].Func.NewBlock()}
	var results []*ir.Value
	for _, t := range b.Func.Results {
		results = append(results, b.Emit(ir.Phi, t))
	}
	b.Return(results...)
	for _, from := range blocks {
		link(from, b.Block, from.End().Args)
		from.End().Become(ir.Jump)
		if len(from.Phis()) == len(from.Values)-1 {
			for _, pred := range slices.Clone(from.Preds) {
				bypass(pred, from, b.Block)
			}
		}
	}
	return b.Block
}

// Arms are the blocks that lie between a branch and the place where its ways meet.
type arms map[*ir.Block]bool

func (a arms) has(b *ir.Block) bool { return a[b] }

// between is nil if there is a way in other than from fork, or a way out other than to join or exit.
func between(fork, join, exit *ir.Block) arms {
	a := arms{}
	for work := []*ir.Block{fork}; len(work) > 0; work = work[1:] {
		if succs := work[0].Succs; len(succs) == 0 || slices.Contains(succs, fork) {
			return nil
		}
		for _, s := range work[0].Succs {
			if s != join && s != exit && !a[s] {
				a[s], work = true, append(work, s)
			}
		}
	}
	for b := range a {
		if slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return pred != fork && !a[pred] }) {
			return nil
		}
	}
	return a
}

// detour leads the edges from the arms to exit through join. It returns the block that then has the code of join.
func (a arms) detour(join, exit *ir.Block) (rest *ir.Block) {
	f, own := join.Func, len(join.Phis())
	way := funnel(slices.DeleteFunc(slices.Clone(exit.Preds), func(b *ir.Block) bool { return !a[b] }), exit)
	rest = join.Split(own)
	b := &ir.Builder{Func: f, Block: join}
	var operands []*ir.Value // what the phis of join take from way
	for _, phi := range join.Values {
		operands = append(operands, f.Const(phi.Type, 0)) // any value would do
	}
	carry := func(v *ir.Value) *ir.Value {
		operands = append(operands, v)
		return b.Emit(ir.Phi, v.Type, slices.Repeat([]*ir.Value{f.Const(v.Type, 0)}, len(join.Preds))...)
	}
	left, results := carry(f.Const(ir.I32, 1)), incoming(way, exit)
	left.Name = "left"
	for i, v := range results {
		if v.Block == way || a[v.Block] {
			results[i] = carry(v)
		}
	}
	retarget(way, exit, join, operands)
	b.Emit(ir.Branch, ir.Void, b.Op(ir.Eq, b.Emit(ir.Veil, ir.I32, left), f.Const(ir.I32, 0)))
	join.Link(rest)
	link(join, exit, results)
	return rest
}
