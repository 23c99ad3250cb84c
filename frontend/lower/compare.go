package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// order translates <, <=, > and >=.
func (f *function) order(op token.Token, t types.Type, x, y value) *ir.Value {
	if op == token.GTR || op == token.GEQ {
		x, y = y, x
	}
	strict := op == token.LSS || op == token.GTR
	switch {
	case is(t, types.IsString):
		return f.with(either(strict, ir.LtS, ir.LeS), f.compareStrings(x, y), 0)
	case is(t, types.IsFloat):
		return f.Op(either(strict, ir.FLt, ir.FLe), x[0], y[0])
	case isSigned(t):
		return f.Op(either(strict, ir.LtS, ir.LeS), x[0], y[0])
	}
	return f.Op(either(strict, ir.LtU, ir.LeU), x[0], y[0])
}

func (f *function) unequal(t types.Type, x, y value) *ir.Value {
	same := f.equal(t, x, y)
	if same.Op != ir.Eq && same.Op != ir.FEq {
		return f.Op(ir.Not, same)
	}
	same.Op = either(same.Op == ir.Eq, ir.Ne, ir.FNe) // just made, so nothing else uses it
	return same
}

func (f *function) equal(t types.Type, x, y value) *ir.Value {
	if f.isLarge(t) {
		same := f.newCell("equal", f.out.Bool(true))
		f.eachPiece(t, []address{{ptr: x[0]}, {ptr: y[0]}}, func(p piece) {
			if !p.blank {
				same.set(f.alsoEqual(same.get(), p.typ, f.load(p.at[0], p.typ), f.load(p.at[1], p.typ)))
			}
		})
		return same.get()
	}
	same := f.out.Bool(true)
	if len(x) == 0 {
		return same
	}
	also := func(part types.Type, offset int64) {
		same = f.alsoEqual(same, part, f.part(x, t, part, offset), f.part(y, t, part, offset))
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		for i := range u.Len() {
			also(u.Elem(), i*sizeOf(u.Elem()))
		}
	case *types.Struct:
		for _, m := range f.members(t) {
			if m.Name() != "_" {
				also(m.Type(), m.offset)
			}
		}
	default:
		return f.equalWords(t, x, y)
	}
	return same
}

// alsoEqual extends a comparison by one part. Interfaces are compared only if all before them is equal, since that may panic.
func (f *function) alsoEqual(same *ir.Value, t types.Type, x, y value) *ir.Value {
	if slices.ContainsFunc(f.leaves(t), func(w leaf) bool { return w.ref.Role == ir.DynamicType }) {
		return f.andThen(same, func() *ir.Value { return f.equal(t, x, y) })
	}
	return f.Op(ir.And, same, f.equal(t, x, y))
}

// andThen is first && second().
func (f *function) andThen(first *ir.Value, second func() *ir.Value) *ir.Value {
	both := f.newCell("both", first)
	f.when(first, func() { both.set(second()) })
	return both.get()
}

// equalWords compares values that are neither structs nor arrays.
func (f *function) equalWords(t types.Type, x, y value) *ir.Value {
	switch {
	case is(t, types.IsString):
		return f.equalStrings(x, y)
	case is(t, types.IsComplex):
		return f.Op(ir.And, f.Op(ir.FEq, x[realLeaf], y[realLeaf]), f.Op(ir.FEq, x[imagLeaf], y[imagLeaf]))
	case is(t, types.IsFloat):
		return f.Op(ir.FEq, x[0], y[0])
	case types.IsInterface(t):
		return f.equalInterfaces(t, x, y)
	case f.leaves(t)[0].ref.Role == ir.FuncValue: // one of them is nil
		return f.with(ir.Eq, f.Emit(ir.FuncCode, ir.I64, either(x[0].IsConst(0), y, x)[0]), 0)
	}
	return f.Op(ir.Eq, x[0], y[0]) // the first word of a slice says whether it is nil
}
