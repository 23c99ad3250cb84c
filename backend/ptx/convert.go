package ptx

import (
	"fmt"

	"github.com/gokernel/gokernel/ir"
)

// A conversion is a cvt instruction, with kinds as for suffix.
type conversion struct{ rounding, to, from string }

var conversions = map[ir.Op]conversion{
	ir.FFloor:     {rounding: ".rmi"},
	ir.FCeil:      {rounding: ".rpi"},
	ir.FTrunc:     {rounding: ".rzi"},
	ir.FRoundEven: {rounding: ".rni"},
	ir.SToF:       {rounding: ".rn", from: "s"},
	ir.UToF:       {rounding: ".rn", from: "u"},
	ir.FToS:       {rounding: ".rzi", to: "s"},
	ir.FToU:       {rounding: ".rzi", to: "u"},
}

func (p *printer) convert(v *ir.Value, c conversion) {
	p.set(v, "cvt"+c.rounding+suffix(c.to, v.Type)+suffix(c.from, v.Args[0].Type), p.register(v.Args[0]))
}

// convertFloat names a rounding only where bits are lost, as PTX requires.
func (p *printer) convertFloat(v *ir.Value) {
	if v.Type == ir.F32 {
		p.convert(v, conversion{rounding: ".rn"})
	} else {
		p.convert(v, conversion{})
	}
}

func (p *printer) resize(v *ir.Value) {
	x := v.Args[0]
	switch {
	case v.Op == ir.SExt:
		p.set(v, fmt.Sprintf("cvt%s.s%d", suffix("s", v.Type), x.Type.Bits()), p.register(x))
		p.wrap(v)
	case v.Op == ir.Trunc && narrow(v.Type):
		p.set(v, "and.b32", p.low(x), mask(v.Type))
	case v.Type == ir.I64 || x.Type == ir.I64:
		p.convert(v, conversion{to: "u", from: "u"})
	default:
		p.mov(v.Type, p.register(v), p.operand(x))
	}
}
