package bounds

import (
	"math"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// arithmetic lists the operations that a Bound has too, and how they read their operands.
var arithmetic = map[ir.Op]struct {
	op     plan.BoundOp
	signed bool
}{
	ir.DivS: {plan.Quotient, true}, ir.DivU: {plan.Quotient, false},
	ir.RemS: {plan.Remainder, true}, ir.RemU: {plan.Remainder, false},
	ir.ShrS: {plan.ShiftRight, true}, ir.ShrU: {plan.ShiftRight, false},
	ir.MinS: {plan.Least, true}, ir.MinU: {plan.Least, false},
	ir.MaxS: {plan.Greatest, true}, ir.MaxU: {plan.Greatest, false},
}

// defined bounds v by the operation that makes it.
func (a *Analysis) defined(v *ir.Value, at place) ID {
	t := a.t
	arg := func(i int) ID { return a.bound(v.Args[i], at) }
	if row, ok := arithmetic[v.Op]; ok {
		if !row.signed && v.Type == ir.I64 {
			return a.definedWithoutSign(v, at)
		}
		return t.binary(row.op, a.read(v.Args[0], at, row.signed), a.read(v.Args[1], at, row.signed))
	}
	switch v.Op {
	case ir.Param:
		if int(v.Int) < len(a.axes) {
			return t.intern(plan.Bound{Op: plan.Counter, N: v.Int})
		}
	case ir.Input:
		return t.intern(plan.Bound{Op: plan.InputOf, N: int64(v.Source().Param.Index)})
	case ir.Load:
		if known := Length(v.Ref()); known != plan.Everything {
			return t.between(known.Lo, known.Hi)
		}
	case ir.Phi:
		return a.merged(v)
	case ir.Select:
		return t.binary(plan.Either, arg(1), arg(2))
	case ir.Add:
		return t.binary(plan.Sum, arg(0), arg(1))
	case ir.Sub:
		return a.difference(v.Args[0], v.Args[1], at)
	case ir.Mul:
		return t.binary(plan.Product, arg(0), arg(1))
	case ir.Shl:
		if count := v.Args[1]; count.Op == ir.Const {
			return t.binary(plan.Product, arg(0), t.Number(1<<(count.Int&63)))
		}
	case ir.And:
		return t.binary(plan.BitAnd, a.read(v.Args[0], at, false), a.read(v.Args[1], at, false))
	case ir.PopCount, ir.LeadingZeros:
		return t.between(0, v.Type.Bits())
	case ir.Trunc:
		return arg(0)
	case ir.SExt, ir.ZExt:
		return a.read(v.Args[0], at, v.Op == ir.SExt)
	}
	return t.Anything()
}

// definedWithoutSign bounds an unsigned 64-bit operation, whose operands may look negative.
func (a *Analysis) definedWithoutSign(v *ir.Value, at place) ID {
	t := a.t
	x, y := a.bound(v.Args[0], at), a.bound(v.Args[1], at)
	belowX := t.narrow(plan.Below, t.Anything(), x, 0)
	switch count := t.Known(y); {
	case v.Op == ir.ShrU && count.IsPoint() && 0 < count.Lo && count.Lo < 64:
		return t.binary(plan.BitAnd, t.binary(plan.ShiftRight, x, y), t.Number(math.MaxInt64>>(count.Lo-1)))
	case v.Op == ir.RemU:
		return t.narrow(plan.Below, belowX, y, 1)
	case v.Op == ir.MinU:
		return t.narrow(plan.Below, belowX, y, 0)
	case v.Op == ir.MaxU:
		return t.binary(plan.Either, x, y)
	}
	return belowX
}

// difference bounds x - y. Where terms cancel, as in (i+1)*n - i*n or min(b+w, n) - b, the polynomial knows better.
func (a *Analysis) difference(x, y *ir.Value, at place) ID {
	id := a.t.binary(plan.Difference, a.bound(x, at), a.bound(y, at))
	if x.Type != ir.I64 {
		return id
	}
	q := a.Poly(y)
	for _, limit := range a.ceilings(x) {
		switch p := a.Poly(limit); {
		case len(p.Minus(q)) == len(p)+len(q):
		case limit == x:
			id = a.t.meet(id, a.polyBound(p.Minus(q), at))
		case a.t.Known(a.bound(x, at)).Lo >= 0 && a.t.Known(a.bound(y, at)).Lo >= 0: // so that neither difference wraps
			id = a.t.narrow(plan.AtMost, id, a.polyBound(p.Minus(q), at), 0)
		}
	}
	return id
}

// merged bounds a phi.
func (a *Analysis) merged(phi *ir.Value) ID {
	if a.open[phi] {
		return a.t.Anything()
	}
	if id, ok := a.answers[question{v: phi}]; ok {
		return id
	}
	a.open[phi] = true
	defer delete(a.open, phi)

	var id ID
	if a.headsLoop(phi.Block) {
		id = a.carried(phi, a.Loops.Innermost(phi.Block))
	} else {
		id = a.arriving(phi, func(*ir.Block) bool { return true })
	}
	a.answers[question{v: phi}] = id
	return id
}

// arriving bounds the values that a phi takes from the chosen predecessors.
func (a *Analysis) arriving(phi *ir.Value, chosen func(*ir.Block) bool) ID {
	return a.overEdges(phi, chosen, func(arg *ir.Value, at place) ID { return a.bound(arg, at) })
}

func (a *Analysis) overEdges(phi *ir.Value, chosen func(*ir.Block) bool, bound func(arg *ir.Value, at place) ID) ID {
	all := ID(-1)
	for i, pred := range phi.Block.Preds {
		if !chosen(pred) {
			continue
		}
		if id := bound(phi.Args[i], edge(pred, phi.Block)); all < 0 {
			all = id
		} else {
			all = a.t.binary(plan.Either, all, id)
		}
	}
	return all
}

// carried bounds a variable of a loop. The loop's test bounds it on one side;
// if it moves by steps that cannot wrap, its first value bounds it on the other.
func (a *Analysis) carried(phi *ir.Value, loop *ir.NaturalLoop) ID {
	t := a.t
	signed := func(id ID) ID { return t.extend(id, phi.Type.Bits(), true) }
	first := signed(a.arriving(phi, func(b *ir.Block) bool { return !loop.Contains(b) }))

	// What is found from here on knows nothing of phi, and so is not worth keeping.
	kept := a.answers
	a.answers = map[question]ID{}
	defer func() { a.answers = kept }()

	tested := t.binary(plan.Either, first, signed(a.arriving(phi, loop.Contains)))
	step := a.overEdges(phi, loop.Contains, func(next *ir.Value, at place) ID { return a.step(phi, next, at) })
	from := a.overEdges(phi, loop.Contains, func(_ *ir.Value, at place) ID { return a.read(phi, at, true) })
	stepped := t.intern(plan.Bound{Op: plan.Stepping, X: int(first), Y: int(step), N: int64(t.meet(tested, from))})
	return t.meet(tested, signed(stepped))
}

// step bounds next - phi.
func (a *Analysis) step(phi, next *ir.Value, at place) ID {
	switch {
	case next == phi:
		return a.t.Number(0)
	case next.Op == ir.Add && next.Args[0] == phi:
		return a.read(next.Args[1], at, true)
	case next.Op == ir.Add && next.Args[1] == phi:
		return a.read(next.Args[0], at, true)
	case next.Op == ir.Sub && next.Args[0] == phi:
		return a.t.binary(plan.Difference, a.t.Number(0), a.read(next.Args[1], at, true))
	}
	return a.t.Anything()
}
