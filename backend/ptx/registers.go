package ptx

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/backend/internal/emit"
	"github.com/gokernel/gokernel/ir"
)

// A bank is the registers of one type.
type bank struct {
	typ, prefix string
	numbered    int
	named       []string
}

// registers names the registers of a function in the order in which they are asked for.
type registers struct {
	banks []*bank
	names emit.Names
	of    map[*emit.Variable]string
	parts map[*ir.Value][]string // of each LoadVec and Call
}

func newRegisters() *registers {
	return &registers{
		banks: []*bank{
			{typ: ".pred", prefix: "%p"}, {typ: ".b32", prefix: "%r"}, {typ: ".b64", prefix: "%rd"},
			{typ: ".f32", prefix: "%f"}, {typ: ".f64", prefix: "%fd"},
		},
		names: emit.Names{}, of: map[*emit.Variable]string{}, parts: map[*ir.Value][]string{},
	}
}

func (r *registers) bank(t ir.Type) *bank {
	return r.banks[slices.IndexFunc(r.banks, func(b *bank) bool { return b.typ == suffix("b", t) })]
}

// temporary is a new register.
func (r *registers) temporary(t ir.Type) string {
	b := r.bank(t)
	b.numbered++
	return b.prefix + strconv.Itoa(b.numbered-1)
}

func (r *registers) variable(v *emit.Variable) string {
	switch {
	case r.of[v] != "":
	case v.Name == "":
		r.of[v] = r.temporary(v.Type)
	default:
		r.of[v] = "%" + r.names.New(v.Name)
		b := r.bank(v.Type)
		b.named = append(b.named, r.of[v])
	}
	return r.of[v]
}

func (r *registers) declarations() []string {
	const perLine = 8
	var lines []string
	for _, b := range r.banks {
		if b.numbered > 0 {
			lines = append(lines, fmt.Sprintf("\t.reg %s %s<%d>;", b.typ, b.prefix, b.numbered))
		}
		for names := range slices.Chunk(b.named, perLine) {
			lines = append(lines, fmt.Sprintf("\t.reg %s %s;", b.typ, strings.Join(names, ", ")))
		}
	}
	return lines
}

// suffix is the type that an instruction names for a register of type t. The
// kind says how it treats an integer: as signed ("s"), unsigned ("u") or bits ("b").
func suffix(kind string, t ir.Type) string {
	switch {
	case t == ir.Bool:
		return ".pred"
	case t.IsFloat():
		kind = "f"
	}
	return fmt.Sprintf(".%s%d", kind, max(t.Bits(), 32))
}

func narrow(t ir.Type) bool { return t == ir.I8 || t == ir.I16 }

func immediate(c *ir.Value) string {
	switch {
	case c.Type == ir.F32:
		return fmt.Sprintf("0f%08X", uint32(c.Int))
	case c.Type == ir.F64:
		return fmt.Sprintf("0d%016X", uint64(c.Int))
	case narrow(c.Type):
		return strconv.FormatUint(c.Type.Unsigned(c.Int), 10)
	}
	return strconv.FormatInt(c.Int, 10)
}

// operand is the register or the immediate that holds v.
func (p *printer) operand(v *ir.Value) string {
	if v.Op == ir.Const && v.Type != ir.Bool {
		return immediate(v)
	}
	return p.register(v)
}

func (p *printer) operands(values []*ir.Value) []string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = p.operand(v)
	}
	return list
}

// register is an operand for the places that take no immediate.
func (p *printer) register(v *ir.Value) string {
	if v.Op != ir.Const {
		return p.variable(p.vars.Of(v))
	}
	r := p.temporary(v.Type)
	p.mov(v.Type, r, immediate(v))
	return r
}

// signed is an operand extended with its sign.
func (p *printer) signed(v *ir.Value) string {
	switch {
	case !narrow(v.Type):
		return p.operand(v)
	case v.Op == ir.Const:
		return strconv.FormatInt(v.Int, 10)
	}
	return p.compute(fmt.Sprintf("cvt.s32.s%d", v.Type.Bits()), ir.I32, p.operand(v))
}

// low is an operand with the lower 32 bits of an integer or pointer.
func (p *printer) low(v *ir.Value) string {
	switch {
	case v.Type.Size() < 8:
		return p.operand(v)
	case v.Op == ir.Const:
		return strconv.Itoa(int(int32(v.Int)))
	}
	return p.compute("cvt.u32.u64", ir.I32, p.operand(v))
}

// compute appends an instruction that sets a new register, and returns that.
func (p *printer) compute(opcode string, t ir.Type, operands ...string) string {
	r := p.temporary(t)
	p.ins(opcode, append([]string{r}, operands...)...)
	return r
}

func (p *printer) mov(t ir.Type, to, from string) { p.ins("mov"+suffix("b", t), to, from) }
