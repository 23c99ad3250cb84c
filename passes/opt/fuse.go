package opt

import "github.com/gokernel/gokernel/ir"

// Fuse turns the sum or difference of a product into an FMA, and a division by a square
// root into a product with FInvSqrt. Those round differently, so it is for fastmath only.
func Fuse(f *ir.Func) bool {
	changed := false
	for _, block := range f.Blocks {
		values := block.Values
		block.Values = nil
		for _, v := range values {
			switch b := (&ir.Builder{Func: f, Block: block, Pos: v.Pos}); {
			case v.Op == ir.FAdd || v.Op == ir.FSub:
				changed = fuse(b, v) || changed
			case v.Op == ir.FDiv && v.Args[1].Op == ir.FSqrt:
				v.Become(ir.FMul, v.Args[0], b.Op(ir.FInvSqrt, v.Args[1].Args[0]))
				changed = true
			}
			block.Append(v)
		}
	}
	return changed
}

func fuse(b *ir.Builder, sum *ir.Value) bool {
	signed := func(v *ir.Value) *ir.Value {
		if sum.Op == ir.FSub {
			return b.Op(ir.FNeg, v)
		}
		return v
	}
	switch x, y := sum.Args[0], sum.Args[1]; {
	case y.Op == ir.FMul: // first, because a running total stands on the left
		sum.Become(ir.FMA, signed(y.Args[0]), y.Args[1], x)
	case x.Op == ir.FMul:
		sum.Become(ir.FMA, x.Args[0], x.Args[1], signed(y))
	default:
		return false
	}
	return true
}
