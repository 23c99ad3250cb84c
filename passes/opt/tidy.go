package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// Tidy simplifies control flow: it decides constant branches, drops unreachable
// blocks, merges and bypasses needless ones, and threads jumps. It makes no loop
// irreducible, and leaves the blocks in reverse postorder.
func Tidy(f *ir.Func) bool {
	changed := prune(f)
	for again := true; again; {
		again = false
		for _, step := range []func(*ir.Func) bool{decideBranches, mergeBlocks, bypassBlocks, threadJumps} {
			if step(f) {
				prune(f)
				changed, again = true, true
			}
		}
	}
	return changed
}

func decideBranches(f *ir.Func) bool {
	changed := false
	for _, b := range f.Blocks {
		if end := b.End(); end.Op == ir.Branch && end.Args[0].Op == ir.Const {
			dropBranch(b, b.Succs[1-taken(end.Args[0].Int)])
			changed = true
		}
	}
	return changed
}

// mergeBlocks appends to each block the successor that only it jumps to.
func mergeBlocks(f *ir.Func) bool {
	changed := false
	for _, b := range f.Blocks {
		for len(b.Succs) == 1 && len(b.Succs[0].Preds) == 1 {
			next := b.Succs[0]
			for _, phi := range next.Phis() {
				phi.Replace(phi.Args[0].Resolved())
			}
			b.Values = b.Values[:len(b.Values)-1]
			b.Insert(len(b.Values), next.Values...)
			b.Succs, next.Succs, next.Preds, next.Values = next.Succs, nil, nil, nil
			for _, s := range b.Succs {
				s.Preds[s.PredIndex(next)] = b
			}
			changed = true
		}
	}
	if changed {
		f.Sweep()
	}
	return changed
}

// bypassBlocks leads edges past the blocks that hold only phis and a jump.
func bypassBlocks(f *ir.Func) bool {
	header := headers(f)
	changed := false
	for _, b := range slices.Backward(f.Blocks) {
		if b.End().Op != ir.Jump || len(b.Phis()) < len(b.Values)-1 || header[b.ID] {
			continue
		}
		// A loop keeps its one way in and its one way round. Nor may a block
		// with phis dominate its successor, whose code could then use them.
		succ := b.Succs[0]
		if header[succ.ID] && len(b.Preds) > 1 || len(b.Phis()) > 0 && (header[succ.ID] || len(succ.Preds) == 1) {
			continue
		}
		for _, p := range slices.Clone(b.Preds) {
			changed = bypass(p, b, succ) || changed
		}
		if len(b.Preds) == 0 && b != f.Entry() {
			unlinkAll(b) // so that it no longer counts as a way into succ
		}
	}
	return changed
}

// bypass leads the edge from pred to b on to succ, unless the phis there need both ways.
func bypass(pred, b, succ *ir.Block) bool {
	operands := incoming(b, succ)
	for i, v := range operands {
		if v.Block == b {
			operands[i] = v.Args[b.PredIndex(pred)]
		}
	}
	switch {
	case !slices.Contains(pred.Succs, succ):
		retarget(pred, b, succ, operands)
	case slices.Equal(operands, incoming(pred, succ)):
		dropBranch(pred, b)
	default:
		return false
	}
	return true
}

// maxThreaded is the most values, phis aside, that threading copies to save a branch.
const maxThreaded = 6

// threadJumps gives the predecessors whose constants decide a block's branch a
// copy of the block without it. Going past a header would enter its loop from the side.
func threadJumps(f *ir.Func) bool {
	header := headers(f)
	d := newDuplicator(f)
	for _, b := range f.Blocks {
		if header[b.ID] || !threadable(b) {
			continue
		}
		outside := newEvaluator(func(c *ir.Block) bool { return c == b })
		bound := map[*ir.Block][]*ir.Block{}
		for _, p := range b.Preds {
			succ := outside.enter(b, []*ir.Block{p}).successor(b)
			bound[succ] = append(bound[succ], p)
		}
		for i, succ := range b.Succs {
			if bound[succ] != nil {
				dropBranch(d.peel([]*ir.Block{b}, bound[succ])[b], b.Succs[1-i])
			}
		}
	}
	return d.repair()
}

func threadable(b *ir.Block) bool {
	body := b.Values[len(b.Phis()) : len(b.Values)-1]
	return b.End().Op == ir.Branch && len(b.Phis()) > 0 && len(body) <= maxThreaded &&
		!slices.ContainsFunc(body, func(v *ir.Value) bool { return !v.Op.Is(ir.Pure) })
}
