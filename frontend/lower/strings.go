package lower

import (
	"go/types"
	"unicode"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// byteAt is byte k of the string s, unchecked and widened to 64 bits.
func (f *function) byteAt(s value, k *ir.Value) *ir.Value {
	return f.Resize(f.load(f.element(address{ptr: s[dataLeaf]}, byteType, k), byteType)[0], ir.I64, false)
}

// compareStrings yields a number that is negative, zero or positive as x sorts before, with or after y.
func (f *function) compareStrings(x, y value) *ir.Value {
	n := f.Op(ir.MinS, x[lengthLeaf], y[lengthLeaf])
	k, difference := f.newCell("k", f.Long(0)), f.newCell("difference", f.Long(0))
	f.while(func() *ir.Value {
		return f.Op(ir.And, f.Op(ir.LtS, k.get(), n), f.with(ir.Eq, difference.get(), 0))
	}, func() {
		difference.set(f.Op(ir.Sub, f.byteAt(x, k.get()), f.byteAt(y, k.get())))
		k.update(ir.Add, f.Long(1))
	})
	d := difference.get()
	return f.Op(ir.Select, f.with(ir.Eq, d, 0), f.Op(ir.Sub, x[lengthLeaf], y[lengthLeaf]), d)
}

func (f *function) equalStrings(x, y value) *ir.Value {
	sameLength := f.Op(ir.Eq, x[lengthLeaf], y[lengthLeaf])
	if x[lengthLeaf].IsConst(0) || y[lengthLeaf].IsConst(0) {
		return sameLength
	}
	same := f.newCell("equal", sameLength)
	f.when(sameLength, func() { same.set(f.with(ir.Eq, f.compareStrings(x, y), 0)) })
	return same.get()
}

// startRange makes the iterator of a range over a string: a pointer to its position.
func (f *function) startRange(v *ssa.Range) value {
	if !is(v.X.Type(), types.IsString) {
		return f.startMapRange(v)
	}
	return value{f.newCell("position", f.Long(0)).at.ptr}
}

// next yields whether an iterator goes on, and if so the position and the rune.
func (f *function) next(v *ssa.Next) value {
	if !v.IsString {
		f.moveTo(v.Iter.Pos())
		return f.nextInMap(v)
	}
	s := f.value(v.Iter.(*ssa.Range).X)
	position, r := cell{f, intType, address{ptr: f.scalar(v.Iter)}}, f.newCell("rune", f.Long(0))
	k := position.get()
	more := f.Op(ir.LtS, k, s[lengthLeaf])
	f.when(more, func() {
		lead := f.byteAt(s, k)
		r.set(lead)
		position.set(f.with(ir.Add, k, 1))
		f.when(f.atLeast(lead, utf8.RuneSelf), func() { f.decode(s, k, lead, r, position) })
	})
	f.tuples[v] = []value{{more}, {k}, {f.Resize(r.get(), ir.I32, true)}}
	return nil
}

// decode reads the rune that starts at s[k] with lead, which is not ASCII, into r.
// If the encoding is valid it also moves position past it.
func (f *function) decode(s value, k, lead *ir.Value, r, position cell) {
	byLength := func(two, three, four int64) *ir.Value {
		longer := f.Op(ir.Select, f.atLeast(lead, 0b1111_0000), f.Long(four), f.Long(three))
		return f.Op(ir.Select, f.atLeast(lead, 0b1110_0000), longer, f.Long(two))
	}
	within := func(x *ir.Value, low, high int64) *ir.Value { return f.with(ir.LeU, f.with(ir.Sub, x, low), high-low) }

	r.set(f.Long(utf8.RuneError))
	length := byLength(2, 3, 4)
	end := f.Op(ir.Add, k, length)
	f.when(f.Op(ir.LeS, end, s[lengthLeaf]), func() {
		valid := f.newCell("valid", within(lead, 0b1100_0000, 0b1111_0111))
		code := f.newCell("code", f.Op(ir.And, lead, byLength(0b1_1111, 0b1111, 0b111)))
		f.count(f.with(ir.Sub, length, 1), func(j *ir.Value) {
			b := f.byteAt(s, f.with(ir.Add, f.Op(ir.Add, k, j), 1))
			valid.update(ir.And, within(b, 0b1000_0000, 0b1011_1111))
			code.set(f.Op(ir.Or, f.with(ir.Shl, code.get(), 6), f.with(ir.And, b, 0b11_1111)))
		})
		c := code.get()
		valid.update(ir.And, f.Op(ir.LeU, byLength(1<<7, 1<<11, 1<<16), c)) // the shortest encoding
		valid.update(ir.And, f.with(ir.LeU, c, unicode.MaxRune))
		valid.update(ir.And, f.Op(ir.Not, within(c, 0xD800, 0xDFFF))) // no surrogate
		f.when(valid.get(), func() {
			r.set(c)
			position.set(end)
		})
	})
}

func (f *function) atLeast(x *ir.Value, n int64) *ir.Value { return f.Op(ir.LeU, f.like(x, n), x) }
