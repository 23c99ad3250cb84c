// Package bounds finds what values an iteration's integers can take.
//
// The answer is not a number but a plan.Bound: a small program over the loop's
// inputs and counters. Evaluated when generating, with nothing known of the
// inputs, it proves checks away; evaluated by the host before a launch, it
// hoists them, and says which memory the launch touches.
//
// This package is part of the compiler and is not offered for import.
package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/runtime/plan"
)

// An ID names a Bound in a Table.
type ID int

// A Table holds the Bounds of one loop, each once.
type Table struct {
	nodes    []plan.Bound
	ids      map[plan.Bound]ID
	dynamic  []bool // it depends on an input or a counter
	always   world  // what holds in every call
	sample   world  // a made-up call, which tells Bounds that say something from those that do not
	exported map[ID]int

	Exported []plan.Bound
}

type world struct{ inputs, counters, values []plan.Interval }

func (w *world) add(b plan.Bound) {
	w.values = append(w.values, b.Evaluate(w.values, w.inputs, w.counters))
}

// NewTable takes what is known, when generating, of each input and each counter.
func NewTable(inputs, counters []plan.Interval) *Table {
	return &Table{
		ids: map[plan.Bound]ID{}, exported: map[ID]int{},
		always: world{inputs: inputs, counters: counters},
		sample: world{
			inputs:   slices.Repeat([]plan.Interval{plan.Point(100)}, len(inputs)),
			counters: slices.Repeat([]plan.Interval{{Lo: 0, Hi: 2}}, len(counters)),
		},
	}
}

// Known holds the values of id in every call.
func (t *Table) Known(id ID) plan.Interval { return t.always.values[id] }

// Export adds id, and what it needs, to Exported, and returns its index there.
func (t *Table) Export(id ID) int {
	if index, done := t.exported[id]; done {
		return index
	}
	b := t.nodes[id]
	for _, operand := range b.Operands() {
		*operand = t.Export(ID(*operand))
	}
	if b.Op == plan.Stepping {
		b.N = int64(t.Export(ID(b.N)))
	}
	t.exported[id] = len(t.Exported)
	t.Exported = append(t.Exported, b)
	return t.exported[id]
}

func (t *Table) intern(b plan.Bound) ID {
	if id, ok := t.ids[b]; ok {
		return id
	}
	if known := b.Evaluate(t.always.values, t.always.inputs, t.always.counters); known.IsPoint() && b.Op != plan.Number {
		return t.Number(known.Lo)
	}
	dynamic := b.Op == plan.InputOf || b.Op == plan.Counter || b.Op == plan.Stepping && t.dynamic[b.N]
	for _, operand := range b.Operands() {
		dynamic = dynamic || t.dynamic[*operand]
	}
	t.ids[b] = ID(len(t.nodes))
	t.nodes, t.dynamic = append(t.nodes, b), append(t.dynamic, dynamic)
	t.always.add(b)
	t.sample.add(b)
	return t.ids[b]
}

// Anything holds all integers.
func (t *Table) Anything() ID { return t.intern(plan.Bound{Op: plan.Anything}) }

// Number holds n alone.
func (t *Table) Number(n int64) ID { return t.intern(plan.Bound{Op: plan.Number, N: n}) }

func (t *Table) between(lo, hi int64) ID { return t.binary(plan.Either, t.Number(lo), t.Number(hi)) }

func (t *Table) binary(op plan.BoundOp, x, y ID) ID {
	is := func(id ID, n int64) bool { return t.Known(id) == plan.Point(n) }
	switch {
	case op == plan.Sum && is(x, 0), op == plan.Product && is(x, 1):
		return y
	case (op == plan.Sum || op == plan.Difference) && is(y, 0), op == plan.Product && is(y, 1), op == plan.Either && x == y:
		return x
	case (op == plan.Sum || op == plan.Difference || op == plan.Either) && (x == t.Anything() || y == t.Anything()):
		return t.Anything()
	}
	return t.intern(plan.Bound{Op: op, X: int(x), Y: int(y)})
}

// narrow keeps those values of x that stand in the relation op to y, at the distance gap.
func (t *Table) narrow(op plan.BoundOp, x, y ID, gap int64) ID {
	if y == t.Anything() && gap == 0 {
		return x
	}
	return t.intern(plan.Bound{Op: op, X: int(x), Y: int(y), N: gap})
}

// meet holds the values that both x and y hold.
func (t *Table) meet(x, y ID) ID {
	if x == y || x == t.Anything() {
		return y
	}
	return t.narrow(plan.AtMost, t.narrow(plan.AtLeast, x, y, 0), y, 0)
}

// extend reads x as an integer of this many bits.
func (t *Table) extend(x ID, bits int64, signed bool) ID {
	if bits == 64 {
		return x
	}
	b := plan.Bound{Op: plan.AsUnsigned, X: int(x), N: bits}
	if signed {
		b.Op = plan.AsSigned
	}
	if b.Evaluate(t.always.values, nil, nil) == t.Known(x) {
		return x
	}
	return t.intern(b)
}
