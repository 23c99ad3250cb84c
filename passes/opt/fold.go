package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// Fold rewrites each value to a simpler one that has the same bits, judging by
// its operands alone. It leaves constants on the right of commutative operations
// and the constant part of an address outermost.
func Fold(f *ir.Func) bool {
	fo := &folder{f: f, ranges: ranges{}, changed: prune(f)}
	var phis []*ir.Value
	for _, b := range f.Blocks {
		phis = append(phis, b.Phis()...)
	}
	fo.changed = foldPhis(phis) || fo.changed
	for _, b := range f.Blocks {
		fo.foldBlock(b)
	}
	f.Sweep()
	return failChecks(f) || fo.changed
}

// A folder rebuilds one block at a time. Its rules return the value that should
// stand for the one they are given, or nil if they know none.
type folder struct {
	f       *ir.Func
	block   *ir.Block
	pos     *ir.Pos
	ranges  ranges
	changed bool
}

func (fo *folder) foldBlock(b *ir.Block) {
	values := b.Values
	fo.block, b.Values = b, make([]*ir.Value, 0, len(values))
	for _, v := range values {
		resolveArgs(v)
		fo.pos = v.Pos
		if v.Op == ir.Copy || v.Op == ir.Check && v.Args[0].IsConst(1) {
			fo.changed = true
		} else if w := fo.add(v); w != v {
			v.Replace(w)
			fo.changed = true
		}
	}
}

// add appends v to the block, unless something simpler can stand for it.
func (fo *folder) add(v *ir.Value) *ir.Value {
	if w := fo.rewrite(v); w != nil {
		return w
	}
	if v.Type.IsInt() {
		if r := fo.ranges.learn(v); r.lo == r.hi {
			return fo.f.Const(v.Type, r.lo)
		}
	}
	fo.block.Values, v.Block = append(fo.block.Values, v), fo.block
	return v
}

// emit makes an operation and folds it.
func (fo *folder) emit(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	v := fo.f.NewValue(op, t, args...)
	v.Pos = fo.pos
	return fo.add(v)
}

// op emits an operation whose type follows from its operands.
func (fo *folder) op(op ir.Op, args ...*ir.Value) *ir.Value {
	if op.Is(ir.Comparison) {
		return fo.emit(op, ir.Bool, args...)
	}
	return fo.emit(op, args[len(args)-1].Type, args...)
}

// with emits an operation on x and a constant of its type.
func (fo *folder) with(op ir.Op, x *ir.Value, bits int64) *ir.Value {
	return fo.op(op, x, fo.f.Const(x.Type, bits))
}

func (fo *folder) rewrite(v *ir.Value) *ir.Value {
	if c := evaluate(fo.f, v, v.Args); c != nil {
		return c
	}
	if v.Op.Is(ir.Commutative) && v.Args[0].Op == ir.Const && v.Args[1].Op != ir.Const {
		v.Args[0], v.Args[1], fo.changed = v.Args[1], v.Args[0], true
	}
	switch v.Op {
	case ir.Phi:
		return nil
	case ir.Branch:
		if cond := v.Args[0]; cond.Op == ir.Not {
			v.Args[0], fo.changed = cond.Args[0], true
			slices.Reverse(fo.block.Succs)
		}
		return nil
	case ir.Select:
		return fo.choice(v.Args[0], v.Args[1], v.Args[2])
	case ir.Not:
		return fo.not(v.Args[0])
	case ir.Offset:
		return fo.offset(v.Args[0], v.Args[1])
	case ir.FuncCode, ir.FuncEnv:
		return fo.funcPart(v.Op, v.Args[0])
	case ir.MakeFunc, ir.Distance:
		return nil
	case ir.Load:
		return fo.constantLoad(v)
	case ir.Trunc, ir.SExt, ir.ZExt, ir.SToF, ir.UToF, ir.Bitcast:
		return fo.conversion(v.Op, v.Type, v.Args[0])
	}
	switch {
	case !v.Op.Is(ir.Pure) || len(v.Args) == 0:
		return nil
	case v.Args[0].Type.IsFloat():
		return fo.float(v)
	case v.Op.Is(ir.Comparison):
		return fo.comparison(v.Op, v.Args[0], v.Args[1])
	case len(v.Args) == 2:
		return fo.integer(v.Op, v.Args[0], v.Args[1])
	}
	return nil
}

// failChecks ends each block with a Panic at the first check that is sure to fail.
func failChecks(f *ir.Func) bool {
	changed := false
	for _, b := range f.Blocks {
		at := slices.IndexFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Check && v.Args[0].IsConst(0) })
		if at >= 0 {
			check := b.Values[at]
			check.Op, check.Args = ir.Panic, check.Args[1:]
			b.Values = b.Values[:at+1]
			unlinkAll(b)
			changed = true
		}
	}
	if changed {
		prune(f)
	}
	return changed
}
