package opt

import "github.com/gokernel/gokernel/ir"

// opposite gives the comparison that holds of y and x exactly when a given one
// does not hold of x and y. NaN leaves the ordering of floats without one.
var opposite = map[ir.Op]ir.Op{
	ir.Eq: ir.Ne, ir.Ne: ir.Eq, ir.FEq: ir.FNe, ir.FNe: ir.FEq,
	ir.LtS: ir.LeS, ir.LeS: ir.LtS, ir.LtU: ir.LeU, ir.LeU: ir.LtU,
}

func (fo *folder) not(x *ir.Value) *ir.Value {
	if x.Op == ir.Not {
		return x.Args[0]
	}
	if op, ok := opposite[x.Op]; ok {
		return fo.op(op, x.Args[1], x.Args[0])
	}
	return nil
}

// choice folds a Select.
func (fo *folder) choice(cond, yes, no *ir.Value) *ir.Value {
	isBool := yes.Type == ir.Bool
	switch {
	case cond.IsConst(1) || yes == no:
		return yes
	case cond.IsConst(0):
		return no
	case cond.Op == ir.Not:
		return fo.op(ir.Select, cond.Args[0], no, yes)
	case isBool && no.IsConst(0):
		return fo.op(ir.And, cond, yes)
	case isBool && yes.IsConst(1):
		return fo.op(ir.Or, cond, no)
	case isBool && no.IsConst(1):
		return fo.op(ir.Or, fo.op(ir.Not, cond), yes)
	case isBool && yes.IsConst(0):
		return fo.op(ir.And, fo.op(ir.Not, cond), no)
	}
	if narrow := fo.narrowed(yes, no); narrow != nil {
		return fo.emit(ir.FConvert, ir.F64, fo.op(ir.Select, cond, narrow[0], narrow[1]))
	}
	return nil
}

// comparison folds one of integers, Bools or pointers.
func (fo *folder) comparison(op ir.Op, x, y *ir.Value) *ir.Value {
	switch {
	case x == y:
		return fo.f.Bool(op == ir.Eq || op == ir.LeS || op == ir.LeU)
	case y.Op == ir.Const && x.Op == ir.Select && x.Args[1].Op == ir.Const && x.Args[2].Op == ir.Const:
		return fo.op(ir.Select, x.Args[0], fo.op(op, x.Args[1], y), fo.op(op, x.Args[2], y))
	case x.Type == ir.Bool && y.Op == ir.Const:
		if y.IsConst(1) == (op == ir.Eq) {
			return x
		}
		return fo.op(ir.Not, x)
	case x.Type == ir.Ptr && y.IsConst(0) && (isVariable(x) || x.Op == ir.Alloc || x.Op == ir.MakeFunc || x.Op == ir.Thread):
		return fo.f.Bool(op == ir.Ne)
	case x.Op == ir.Offset && y.IsConst(0):
		return fo.op(op, x.Args[0], y)
	case !x.Type.IsInt():
		return nil
	case fo.proves(op, x, y):
		return fo.f.Bool(true)
	case fo.proves(opposite[op], y, x):
		return fo.f.Bool(false)
	}
	return nil
}

// proves reports whether a comparison holds of all that two integers can be.
func (fo *folder) proves(op ir.Op, x, y *ir.Value) bool {
	rx, ry := fo.ranges.of(x), fo.ranges.of(y)
	if op == ir.LtU || op == ir.LeU {
		if x.Op == ir.RemU && x.Args[1] == y {
			return true
		}
		rx, ry = rx.unsigned(), ry.unsigned()
	}
	switch op {
	case ir.Ne:
		return rx.hi < ry.lo || ry.hi < rx.lo
	case ir.LtS, ir.LtU:
		return rx.hi < ry.lo
	case ir.LeS, ir.LeU:
		return rx.hi <= ry.lo
	}
	return false
}
