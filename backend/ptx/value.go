package ptx

import (
	"fmt"
	"strconv"

	"github.com/gokernel/gokernel/backend/internal/emit"
	"github.com/gokernel/gokernel/ir"
)

// A form is an operation that is one instruction on the operands' type.
type form struct {
	opcode string
	kind   string // as for suffix; "s" extends narrow operands with their sign
	spills bool   // a narrow result may have upper bits set
}

var forms = map[ir.Op]form{
	ir.Add:    {"add", "u", true},
	ir.Sub:    {"sub", "u", true},
	ir.Mul:    {"mul.lo", "u", true},
	ir.MulHiU: {"mul.hi", "u", false},
	ir.DivS:   {"div", "s", true},
	ir.DivU:   {"div", "u", false},
	ir.RemS:   {"rem", "s", true},
	ir.RemU:   {"rem", "u", false},
	ir.And:    {"and", "b", false},
	ir.Or:     {"or", "b", false},
	ir.Xor:    {"xor", "b", false},
	ir.Shl:    {"shl", "b", true},
	ir.ShrS:   {"shr", "s", true},
	ir.ShrU:   {"shr", "u", false},
	ir.MinS:   {"min", "s", true},
	ir.MinU:   {"min", "u", false},
	ir.MaxS:   {"max", "s", true},
	ir.MaxU:   {"max", "u", false},
	ir.Not:    {opcode: "not"},
	ir.Offset: {"add", "u", false},

	ir.FAdd:     {opcode: "add.rn"},
	ir.FSub:     {opcode: "sub.rn"},
	ir.FMul:     {opcode: "mul.rn"},
	ir.FDiv:     {opcode: "div.rn"},
	ir.FSqrt:    {opcode: "sqrt.rn"},
	ir.FInvSqrt: {opcode: "rsqrt.approx"},
	ir.FMA:      {opcode: "fma.rn"},
	ir.FNeg:     {opcode: "neg"},
	ir.FAbs:     {opcode: "abs"},

	ir.Eq:  {"setp.eq", "u", false},
	ir.Ne:  {"setp.ne", "u", false},
	ir.LtS: {"setp.lt", "s", false},
	ir.LeS: {"setp.le", "s", false},
	ir.LtU: {"setp.lt", "u", false},
	ir.LeU: {"setp.le", "u", false},
	ir.FEq: {opcode: "setp.eq"},
	ir.FNe: {opcode: "setp.neu"},
	ir.FLt: {opcode: "setp.lt"},
	ir.FLe: {opcode: "setp.le"},
}

// fastForms stand in for forms on F32 under FastMath.
var fastForms = map[ir.Op]form{
	ir.FDiv: {opcode: "div.full"}, ir.FSqrt: {opcode: "sqrt.approx"}, ir.FInvSqrt: {opcode: "rsqrt.approx.ftz"},
}

var specialRegisters = map[ir.Op]string{
	ir.LaneID: "%tid", ir.LaneCount: "%ntid", ir.GroupID: "%ctaid", ir.GroupCount: "%nctaid",
}

// reads lists the values that the instructions for v read.
func reads(v *ir.Value) []*ir.Value {
	if v.Op == ir.Load || v.Op == ir.Store || v.Op == ir.LoadVec || v.Op == ir.StoreVec || v.Op == ir.Accumulate || v.Op.Is(ir.Atomic) {
		base, _ := splitAddress(v.Args[0])
		return append([]*ir.Value{base}, v.Args[1:]...)
	}
	if w, ok := asWideProduct(v); ok {
		return w.factors
	}
	return v.Args
}

// set appends the instruction that defines v. That register may be an
// operand's too, so nothing after it may read the operands.
func (p *printer) set(v *ir.Value, opcode string, operands ...string) {
	p.ins(opcode, append([]string{p.register(v)}, operands...)...)
}

// wrap clears the upper bits of a narrow result.
func (p *printer) wrap(v *ir.Value) {
	if narrow(v.Type) {
		p.set(v, "and.b32", p.register(v), mask(v.Type))
	}
}

func mask(t ir.Type) string { return strconv.FormatUint(t.Unsigned(-1), 10) }

func (p *printer) value(v *ir.Value) {
	switch v.Op {
	case ir.Load:
		p.load(v)
	case ir.Store:
		p.store(v)
	case ir.LoadVec:
		p.loadVector(v)
	case ir.StoreVec:
		p.storeVector(v)
	case ir.Accumulate:
		p.accumulate(v)
	case ir.Call:
		p.call(v)
	case ir.Barrier:
		p.ins("bar.sync", "0")
	case ir.LaneID, ir.LaneCount, ir.GroupID, ir.GroupCount:
		p.set(v, "mov.u32", fmt.Sprintf("%s.%c", specialRegisters[v.Op], "xyz"[v.Int]))
	case ir.Extract:
		p.extract(v)
	case ir.Bitcast, ir.Veil:
		p.set(v, fmt.Sprintf("mov.b%d", v.Type.Bits()), p.register(v.Args[0]))
	case ir.Select:
		p.choose(v)
	case ir.PopCount:
		p.count(v, "popc")
	case ir.LeadingZeros:
		p.count(v, "clz")
	case ir.Trunc, ir.SExt, ir.ZExt:
		p.resize(v)
	case ir.FConvert:
		p.convertFloat(v)
	default:
		if v.Op.Is(ir.Atomic) {
			p.atomic(v)
		} else if c, ok := conversions[v.Op]; ok {
			p.convert(v, c)
		} else if w, ok := asWideProduct(v); ok {
			p.wideProduct(v, w)
		} else {
			p.arithmetic(v)
		}
	}
	if v.Type != ir.I64 && emit.IsShortExtreme(v) { // ptxas itself narrows nothing
		p.set(v, emit.Unfusing, p.register(v), emit.UnfusingOperands)
	}
}

func (p *printer) arithmetic(v *ir.Value) {
	t, form := v.Args[0].Type, forms[v.Op]
	if fast, ok := fastForms[v.Op]; ok && p.f.FastMath && t == ir.F32 {
		form = fast
	} else if v.Op == ir.FDiv && v.Args[0].Op == ir.Const && v.Args[0].Float() == 1 { // the same bits in half the time
		p.set(v, "rcp.rn"+suffix("", t), p.operand(v.Args[1]))
		return
	}
	if t == ir.Bool && v.Op.Is(ir.Comparison) {
		p.set(v, "xor.pred", p.operands(v.Args)...)
		if v.Op == ir.Eq {
			p.set(v, "not.pred", p.register(v))
		}
		return
	}
	operands := make([]string, len(v.Args))
	for i, arg := range v.Args {
		switch {
		case i == 1 && (v.Op == ir.Shl || v.Op == ir.ShrS || v.Op == ir.ShrU):
			operands[i] = p.low(arg)
		case form.kind == "s":
			operands[i] = p.signed(arg)
		default:
			operands[i] = p.operand(arg)
		}
	}
	p.set(v, form.opcode+suffix(form.kind, t), operands...)
	if form.spills {
		p.wrap(v)
	}
}

func (p *printer) extract(v *ir.Value) {
	if part := p.parts[v.Args[0]][v.Int]; v.Type == ir.Bool {
		p.set(v, "setp.ne.u32", part, "0")
	} else {
		p.mov(v.Type, p.register(v), part)
	}
}

func (p *printer) choose(v *ir.Value) {
	operands := p.operands(v.Args)
	cond, yes, no := operands[0], operands[1], operands[2]
	if v.Type != ir.Bool {
		p.set(v, "selp"+suffix("b", v.Type), yes, no, cond)
		return
	}
	yes = p.compute("and.pred", ir.Bool, cond, yes)
	no = p.compute("and.pred", ir.Bool, p.compute("not.pred", ir.Bool, cond), no)
	p.set(v, "or.pred", yes, no)
}

// count prints an instruction whose result has 32 bits, whatever its operand has.
func (p *printer) count(v *ir.Value, opcode string) {
	if x := p.register(v.Args[0]); v.Type == ir.I32 {
		p.set(v, opcode+".b32", x)
	} else {
		p.set(v, "cvt.u64.u32", p.compute(opcode+".b64", ir.I32, x))
	}
}
