package stack

import (
	"iter"
	"slices"

	"github.com/gokernel/gokernel/ir"
)

func valuesOf(blocks []*ir.Block) iter.Seq[*ir.Value] { return (&ir.Func{Blocks: blocks}).Values() }

// before adds an operation just before v.
func before(v *ir.Value, op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	w := v.Block.Func.NewValue(op, t, args...)
	w.Pos = v.Pos
	v.Block.Insert(slices.Index(v.Block.Values, v), w)
	return w
}

// reopen drops the last n values of a block, and goes on in their place.
func reopen(block *ir.Block, n int) *ir.Builder {
	rest := len(block.Values) - n
	b := &ir.Builder{Func: block.Func, Block: block, Pos: block.Values[rest].Pos}
	block.Values = block.Values[:rest]
	return b
}

// gatherExtracts moves each Extract up to its tuple, so that no tuple is live across a call.
func gatherExtracts(f *ir.Func) {
	uses := f.Uses()
	for _, b := range f.Blocks {
		old := b.Values
		b.Values = nil
		for _, v := range old {
			if v.Op != ir.Extract {
				b.Append(v)
			}
			if v.Type == ir.Tuple {
				b.Insert(len(b.Values), uses[v.ID]...)
			}
		}
	}
}

// cells lets values be assigned in more places than one, by passing each
// through a Local of its own. Flattening those restores SSA form.
type cells struct {
	f  *ir.Func
	of map[*ir.Value]*ir.Value
}

func newCells(f *ir.Func) cells { return cells{f, map[*ir.Value]*ir.Value{}} }

func (c cells) add(values ...*ir.Value) {
	entry := &ir.Builder{Func: c.f, Block: c.f.Entry()}
	for _, v := range values {
		if c.of[v] == nil {
			c.of[v] = entry.EmitAux(ir.Local, ir.Ptr, &ir.Var{Kind: ir.Automatic, Name: v.Name, Layout: &ir.Layout{Size: v.Type.Size()}})
		}
	}
}

// assign makes w the value of the cell of v, if there is one.
func (c cells) assign(b *ir.Builder, v, w *ir.Value) {
	if cell := c.of[v]; cell != nil {
		b.Emit(ir.Store, ir.Void, cell, w)
	}
}

// read is what to use in place of v.
func (c cells) read(b *ir.Builder, v *ir.Value) *ir.Value {
	if cell := c.of[v]; cell != nil {
		return b.Emit(ir.Load, v.Type, cell)
	}
	return v
}

// demote has the definitions in blocks assign their cells, and the uses read them.
func (c cells) demote(blocks []*ir.Block) {
	for _, block := range blocks {
		b := &ir.Builder{Func: c.f, Block: block}
		phis := block.Phis()
		rest := block.Values[len(phis):]
		block.Values = slices.Clone(phis)
		for _, phi := range phis {
			c.assign(b, phi, phi)
		}
		for _, v := range rest {
			for i, a := range v.Args {
				v.Args[i] = c.read(b, a)
			}
			if v.Op.Is(ir.Terminator) {
				c.readForPhis(b)
			}
			block.Append(v)
			c.assign(b, v, v)
		}
	}
}

func (c cells) readForPhis(b *ir.Builder) {
	for _, succ := range b.Block.Succs {
		edge := succ.PredIndex(b.Block)
		for _, phi := range succ.Phis() {
			phi.Args[edge] = c.read(b, phi.Args[edge])
		}
	}
}
