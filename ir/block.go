package ir

import "slices"

// A Block is a run of values: its phis first, and a terminator last.
// The two successors of a Branch differ, so a pair of blocks has one edge at most.
type Block struct {
	ID           int // unique in its function, below Func.NumBlocks
	Func         *Func
	Values       []*Value
	Preds, Succs []*Block
}

// Append adds v at the end of b.
func (b *Block) Append(v *Value) { b.Insert(len(b.Values), v) }

// Insert adds values before position at.
func (b *Block) Insert(at int, values ...*Value) {
	for _, v := range values {
		v.Block = b
	}
	b.Values = slices.Insert(b.Values, at, values...)
}

// End is the terminator of b.
func (b *Block) End() *Value { return b.Values[len(b.Values)-1] }

// Phis are the phis that b starts with.
func (b *Block) Phis() []*Value {
	n := 0
	for n < len(b.Values) && b.Values[n].Op == Phi {
		n++
	}
	return b.Values[:n]
}

// PredIndex is the number of the operand that the phis of b take when control comes from pred.
func (b *Block) PredIndex(pred *Block) int { return slices.Index(b.Preds, pred) }

// Link adds an edge from b to succ. The caller extends the phis of succ.
func (b *Block) Link(succ *Block) {
	b.Succs = append(b.Succs, succ)
	succ.Preds = append(succ.Preds, b)
}

// Unlink removes the edge from b to succ, and its operand from each phi there.
func (b *Block) Unlink(succ *Block) {
	i, j := succ.PredIndex(b), slices.Index(b.Succs, succ)
	succ.Preds, b.Succs = slices.Delete(succ.Preds, i, i+1), slices.Delete(b.Succs, j, j+1)
	for _, v := range succ.Values {
		if v.Op == Phi {
			v.Args = slices.Delete(v.Args, i, i+1)
		}
	}
}

// Split moves the values from position at on, and the successors, to a new
// block, and returns it. It leaves b without a terminator.
func (b *Block) Split(at int) *Block {
	rest := b.Func.NewBlock()
	rest.Insert(0, b.Values[at:]...)
	b.Values = b.Values[:at:at]
	rest.Succs, b.Succs = b.Succs, nil
	for _, s := range rest.Succs {
		s.Preds[s.PredIndex(b)] = rest
	}
	return rest
}
