package lower

import (
	"go/types"
	"math"
	"strings"

	devicefmt "github.com/gokernel/gokernel/device/std/fmt"
	"github.com/gokernel/gokernel/frontend/format"
	"github.com/gokernel/gokernel/ir"
)

var bytesType = types.NewSlice(byteType)

// A printer emits the code that appends to one buffer.
type printer struct {
	*function
	buffer           address
	width, precision *ir.Value // of the current directive, as package device/std/fmt takes them
}

func (f *function) newPrinter() printer {
	return printer{f, f.spill(bytesType, f.zero(bytesType)), f.Long(0), f.Long(-1)}
}

func (p printer) bytes() value  { return p.load(p.buffer, bytesType) }
func (p printer) string() value { return p.bytes()[:capacityLeaf:capacityLeaf] }

// step applies a function of package device/std/fmt to the buffer, and returns its other results.
func (p printer) step(name string, args ...*ir.Value) value {
	callee := p.libraryFunc("std/fmt", name)
	callee.Shared = true
	results := p.Call(callee, append(p.bytes(), args...)...)
	p.store(p.buffer, bytesType, results)
	return results[capacityLeaf+1:]
}

func (p printer) text(s string) {
	if s != "" {
		p.step("Text", p.stringConstant(s)...)
	}
}

// small is a constant for a parameter of one byte.
func (p printer) small(n rune) *ir.Value { return p.out.Const(ir.I8, int64(n)) }

func (p printer) flags(d directive) *ir.Value {
	return p.small(rune(d.Flags | either(d.Verb == 'X', devicefmt.Upper, 0)))
}

// amounts are the width and the precision of a piece.
func (p printer) amounts(piece format.Piece, operands []operand) (width, precision *ir.Value) {
	star := func(a format.Amount) *ir.Value {
		if a.N == format.None {
			return p.Long(math.MinInt64)
		}
		return p.amountOf(operands[a.N])
	}
	width = p.Long(int64(either(piece.Left, -piece.Width.N, piece.Width.N)))
	if piece.Width.Star {
		width = p.step("Width", star(piece.Width), p.out.Bool(piece.Left))[0]
	}
	precision = p.Long(int64(either(piece.HasPrecision, piece.Precision.N, -1)))
	if piece.Precision.Star {
		precision = p.step("Precision", star(piece.Precision))[0]
	}
	return width, precision
}

// amountOf is the operand of a star, which is out of range if it is no integer.
func (f *function) amountOf(x operand) *ir.Value {
	return f.byOperand(perType{
		name: "amount", results: []types.Type{intType},
		each: func(f *function, t types.Type, x value, _ []value) []value {
			switch {
			case t == nil || !is(t, types.IsInteger):
				return []value{{f.Long(math.MinInt64)}}
			case isSigned(t):
				return []value{{f.Resize(x[0], ir.I64, true)}}
			}
			return []value{{f.with(ir.MinU, f.Resize(x[0], ir.I64, false), math.MaxInt64)}}
		},
	}, x)[0][0]
}

// padded brings what print appends to the width. The flag 0 counts only if zeros is set.
func (p printer) padded(d directive, zeros bool, print func()) {
	start := p.bytes()[lengthLeaf]
	if print(); d.HasWidth {
		p.step("Pad", start, p.width, p.small(either(zeros && d.Flags&devicefmt.Zero != 0, '0', ' ')))
	}
}

// isBasic reports whether t is a boolean, a number or a string.
func isBasic(t types.Type) bool { return is(t, types.IsConstType) }

// suits reports whether the verb applies to the basic type t.
func (d directive) suits(t types.Type) bool {
	switch {
	case is(t, types.IsBoolean):
		return d.isOneOf("vt")
	case is(t, types.IsInteger):
		return d.isOneOf("vdboOxXcqU")
	case is(t, types.IsString):
		return d.isOneOf(stringVerbs)
	}
	return d.isOneOf("vbeEfFgGxX")
}

const stringVerbs = "vsxXq"

func (d directive) isOneOf(verbs string) bool { return strings.ContainsRune(verbs, d.Verb) }

// basic prints x, whose type suits the verb.
func (p printer) basic(d directive, t types.Type, x value) {
	switch {
	case is(t, types.IsBoolean):
		yes, no := p.stringConstant("true"), p.stringConstant("false")
		p.padded(d, true, func() {
			p.step("Text", p.Op(ir.Select, x[0], yes[dataLeaf], no[dataLeaf]), p.Op(ir.Select, x[0], yes[lengthLeaf], no[lengthLeaf]))
		})
	case is(t, types.IsInteger):
		p.padded(d, d.isOneOf("cq"), func() { p.integer(d, p.Resize(x[0], ir.I64, isSigned(t)), isSigned(t)) })
	case is(t, types.IsString):
		p.padded(d, true, func() { p.characters(d, x) })
	case is(t, types.IsFloat):
		p.float(d, x[0])
	default:
		p.text("(")
		p.float(d, x[realLeaf])
		d.Flags |= devicefmt.Plus
		p.float(d, x[imagLeaf])
		p.text("i)")
	}
}

func (p printer) integer(d directive, x *ir.Value, signed bool) {
	if d.Verb == 'v' && d.GoSyntax && !signed {
		d.Verb, d.Flags = 'x', d.Flags|devicefmt.Sharp
	}
	switch {
	case d.Verb == 'c':
		p.step("Char", x)
	case d.Verb == 'q':
		p.step("QuotedChar", x, p.flags(d))
	case d.Verb == 'U':
		if p.step("CodePoint", x, p.precision); d.Flags&devicefmt.Sharp != 0 {
			p.step("Glyph", x)
		}
	case d.isOneOf("vd") && d.Flags == 0 && !d.HasPrecision:
		p.step("Decimal", x, p.out.Bool(signed))
	default:
		p.step("Integer", x, p.out.Bool(signed), p.small(d.Verb), p.flags(d), p.width, p.precision)
	}
}

// characters prints a string, or the bytes of a slice.
func (p printer) characters(d directive, s value) {
	if d.isOneOf("xX") {
		p.step("Hex", s[dataLeaf], s[lengthLeaf], p.flags(d), p.precision)
		return
	}
	if s = s[:capacityLeaf]; d.HasPrecision {
		s = p.callLibrary("std/fmt", "Truncated", s, value{p.precision})
	}
	switch {
	case d.Verb != 'q' && (d.Verb != 'v' || !d.GoSyntax):
		p.step("Text", s...)
	case d.Flags&devicefmt.Sharp != 0:
		p.step("Backquoted", s[dataLeaf], s[lengthLeaf], p.flags(d))
	default:
		p.step(either(d.Flags&devicefmt.Plus != 0, "QuotedInASCII", "Quoted"), s...)
	}
}

func (p printer) float(d directive, x *ir.Value) {
	bits, precision := p.Long(8*x.Type.Size()), p.precision
	if x.Type == ir.F32 {
		x = p.Emit(ir.FConvert, ir.F64, x)
	}
	if d.isOneOf("eEfF") {
		precision = p.Op(ir.Select, p.with(ir.LtS, precision, 0), p.Long(6), precision)
	}
	verb := p.small(either(d.Verb == 'v', 'g', either(d.Verb == 'F', 'f', d.Verb)))
	p.padded(d, false, func() {
		start := p.bytes()[lengthLeaf]
		p.step("Float", x, bits, verb, p.flags(d), precision)
		if d.Flags&devicefmt.Sharp != 0 && d.Verb != 'b' {
			p.step("KeepPoint", start, verb, precision)
		}
		if d.Flags&devicefmt.Zero != 0 && d.HasWidth {
			p.step("ZeroFill", start, p.width)
		}
	})
}
