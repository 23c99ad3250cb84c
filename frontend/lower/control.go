package lower

import (
	"go/types"

	"github.com/gokernel/gokernel/ir"
)

// This file has the structured statements in which the translations of copy,
// string comparison and the like are written.

// A cell is a mutable scalar of the translation's own. The passes promote it like any variable.
type cell struct {
	f   *function
	typ types.Type
	at  address
}

// newCell makes a cell for an I64 or a Bool.
func (f *function) newCell(name string, initial *ir.Value) cell {
	c := cell{f: f, typ: intType}
	if initial.Type == ir.Bool {
		c.typ = boolType
	}
	c.at = f.local(c.typ, name)
	c.set(initial)
	return c
}

func (c cell) get() *ir.Value  { return c.f.load(c.at, c.typ)[0] }
func (c cell) set(x *ir.Value) { c.f.store(c.at, c.typ, value{x}) }

// update applies op to the cell and x.
func (c cell) update(op ir.Op, x *ir.Value) { c.set(c.f.Op(op, c.get(), x)) }

func (f *function) when(cond *ir.Value, body func()) {
	then, after := f.out.NewBlock(), f.out.NewBlock()
	f.Branch(cond, then, after)
	f.Block = then
	body()
	f.Jump(after)
	f.Block = after
}

func (f *function) while(cond func() *ir.Value, body func()) {
	head, then, after := f.out.NewBlock(), f.out.NewBlock(), f.out.NewBlock()
	f.Jump(head)
	f.Block = head
	f.Branch(cond(), then, after)
	f.Block = then
	body()
	f.Jump(head)
	f.Block = after
}

// count runs body for each k from 0 up to n.
func (f *function) count(n *ir.Value, body func(k *ir.Value)) {
	k := f.newCell("k", f.Long(0))
	f.while(func() *ir.Value { return f.Op(ir.LtS, k.get(), n) }, func() {
		body(k.get())
		k.update(ir.Add, f.Long(1))
	})
}

// like is the integer n, or the nil pointer, in the type of x.
func (f *function) like(x *ir.Value, n int64) *ir.Value { return f.out.Const(x.Type, n) }

// with applies op to x and the constant n.
func (f *function) with(op ir.Op, x *ir.Value, n int64) *ir.Value { return f.Op(op, x, f.like(x, n)) }
