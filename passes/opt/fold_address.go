package opt

import (
	"encoding/binary"

	"github.com/gokernel/gokernel/ir"
)

// offset folds p+bytes, bringing the constant part outermost. There a back end
// can make it the displacement of an access, and neighbouring accesses share the rest.
func (fo *folder) offset(p, bytes *ir.Value) *ir.Value {
	if bytes.IsConst(0) {
		return p
	}
	base, outer := p, int64(0)
	if p.Op == ir.Offset && p.Args[1].Op == ir.Const {
		base, outer = p.Args[0], p.Args[1].Int
	}
	rest, inner := fo.splitConstant(bytes, maxSplitDepth)
	if base == p && (rest == bytes || bytes.Op == ir.Const) {
		return nil
	}
	return fo.emit(ir.Offset, ir.Ptr, fo.emit(ir.Offset, ir.Ptr, base, rest), fo.f.Const(ir.I64, outer+inner))
}

// maxSplitDepth reaches the constant in (i*n + (j+1)) * size.
const maxSplitDepth = 4

// splitConstant writes the I64 v as rest + c. The rest is v itself if it has no constant term.
func (fo *folder) splitConstant(v *ir.Value, depth int) (rest *ir.Value, c int64) {
	if v.Op == ir.Const {
		return fo.f.Const(ir.I64, 0), v.Int
	}
	scaled := (v.Op == ir.Mul || v.Op == ir.Shl) && v.Args[1].Op == ir.Const
	if depth == 0 || !scaled && v.Op != ir.Add && v.Op != ir.Sub {
		return v, 0
	}
	x, cx := fo.splitConstant(v.Args[0], depth-1)
	y, cy := v.Args[1], v.Args[1].Int
	if !scaled {
		y, cy = fo.splitConstant(y, depth-1)
	}
	if x == v.Args[0] && y == v.Args[1] {
		return v, 0
	}
	c, _ = ir.Eval(v.Op, ir.I64, ir.I64, cx, cy)
	return fo.op(v.Op, x, y), c
}

// constantLoad reads a number from constant data.
func (fo *folder) constantLoad(load *ir.Value) *ir.Value {
	base, at := displaced(load.Args[0])
	if base == nil || base.Op != ir.Addr || base.Var().Kind != ir.Constant || load.Type == ir.Ptr {
		return nil
	}
	data := base.Var().Data
	if at < 0 || at > int64(len(data))-load.Type.Size() {
		return nil
	}
	var word [8]byte
	copy(word[:], data[at:at+load.Type.Size()])
	return fo.f.Const(load.Type, int64(binary.LittleEndian.Uint64(word[:])))
}

// funcPart takes apart a func value that is known.
func (fo *folder) funcPart(part ir.Op, fn *ir.Value) *ir.Value {
	switch {
	case fn.Op == ir.MakeFunc && part == ir.FuncCode:
		return fn.Args[0]
	case fn.Op == ir.MakeFunc:
		return fn.Args[1]
	case fn.IsConst(0) && part == ir.FuncCode:
		return fo.f.Const(ir.I64, 0)
	}
	return nil
}
