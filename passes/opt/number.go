package opt

import "github.com/gokernel/gokernel/ir"

// Number replaces each value by an equal one that dominates it: the same pure
// operation, or what an earlier load or store found or left at the same address.
// A condition that a dominating Check or Branch has decided becomes a constant.
func Number(f *ir.Func) bool {
	changed := prune(f)
	dom := f.Dominators()
	n := &numberer{f: f, dom: dom, memory: newMemory(f, dom)}
	n.visit(f.Entry())
	f.Sweep()
	return changed || n.changed
}

type numberer struct {
	f       *ir.Func
	dom     *ir.DomTree
	values  scopedMap[expression, *ir.Value]
	decided scopedMap[expression, *ir.Value] // conditions, to their constants
	memory  *memory
	changed bool
}

// An expression is the same for values that are sure to be equal.
type expression struct {
	op   ir.Op
	typ  ir.Type
	int  int64
	aux  ir.Aux
	args [3]*ir.Value
}

func operation(op ir.Op, t ir.Type, args ...*ir.Value) expression {
	e := expression{op: op, typ: t}
	copy(e.args[:], args)
	if op.Is(ir.Commutative) && args[0].ID > args[1].ID {
		e.args[0], e.args[1] = args[1], args[0]
	}
	return e
}

func expressionOf(v *ir.Value) expression {
	if !v.Op.Is(ir.Pure) {
		return operation(ir.Copy, v.Type, v)
	}
	e := operation(v.Op, v.Type, v.Args...)
	e.int, e.aux = v.Int, v.Aux
	return e
}

func (n *numberer) visit(b *ir.Block) {
	defer n.values.scope()()
	defer n.decided.scope()()
	defer n.memory.enter(b)()
	if len(b.Preds) == 1 && b.Preds[0].End().Op == ir.Branch {
		n.assume(b.Preds[0].End().Args[0], b.Preds[0].Succs[0] == b)
	}
	for _, v := range b.Values {
		resolveArgs(v)
		if v.Op != ir.Phi {
			n.useDecided(v)
		}
		if equal := n.find(v); equal != nil {
			v.Replace(equal)
			n.changed = true
		}
	}
	for _, child := range n.dom.Children(b) {
		n.visit(child)
	}
}

func (n *numberer) useDecided(v *ir.Value) {
	for i, a := range v.Args {
		if a.Type == ir.Bool && a.Op != ir.Const {
			if c := n.decided.get(expressionOf(a)); c != nil {
				v.Args[i], n.changed = c, true
			}
		}
	}
}

// find returns an earlier value that equals v. If there is none, it records what v tells.
func (n *numberer) find(v *ir.Value) *ir.Value {
	e := expressionOf(v)
	switch {
	case v.Op == ir.Phi && len(v.Args) <= len(e.args):
		e = operation(ir.Phi, v.Type, v.Args...)
		e.int = int64(v.Block.ID)
	case v.Op == ir.Check:
		n.assume(v.Args[0], true)
		return nil
	case !v.Op.Is(ir.Pure):
		return n.memory.visit(v)
	}
	equal := n.values.get(e)
	if equal == nil {
		n.values.set(e, v)
	}
	return equal
}

// assume records the value of cond, and what follows from it.
func (n *numberer) assume(cond *ir.Value, holds bool) {
	if cond.Op == ir.Const || n.decided.get(expressionOf(cond)) != nil {
		return
	}
	n.decided.set(expressionOf(cond), n.f.Bool(holds))
	switch op := cond.Op; {
	case op == ir.Not:
		n.assume(cond.Args[0], !holds)
	case op == ir.And && holds, op == ir.Or && !holds:
		n.assume(cond.Args[0], holds)
		n.assume(cond.Args[1], holds)
	case opposite[op] != ir.Invalid && holds:
		n.relate(op, cond.Args[0], cond.Args[1])
	case opposite[op] != ir.Invalid:
		n.relate(opposite[op], cond.Args[1], cond.Args[0])
	}
}

// weaker lists the comparisons that one implies for the same operands.
var weaker = map[ir.Op][]ir.Op{
	ir.LtS: {ir.LeS, ir.Ne},
	ir.LtU: {ir.LeU, ir.Ne},
}

// relate records that the comparison op holds of x and y.
func (n *numberer) relate(op ir.Op, x, y *ir.Value) {
	n.decided.set(operation(op, ir.Bool, x, y), n.f.Bool(true))
	n.decided.set(operation(opposite[op], ir.Bool, y, x), n.f.Bool(false))
	for _, implied := range weaker[op] {
		n.relate(implied, x, y)
	}
}
