package opencl

import (
	"fmt"

	"github.com/gokernel/gokernel/backend/internal/emit"
	"github.com/gokernel/gokernel/ir"
)

// A form is an operation that is one operator or built-in function.
type form struct {
	operator, function string
	opposite           string // the operator that gives the negation; NaN leaves floats' order without one
	signed             bool
}

// Bools use & and |, because && and || would be branches.
var forms = map[ir.Op]form{
	ir.Add:          {operator: "+"},
	ir.Sub:          {operator: "-"},
	ir.Mul:          {operator: "*"},
	ir.MulHiU:       {function: "mul_hi"},
	ir.DivS:         {operator: "/", signed: true},
	ir.DivU:         {operator: "/"},
	ir.RemS:         {operator: "%", signed: true},
	ir.RemU:         {operator: "%"},
	ir.And:          {operator: "&"},
	ir.Or:           {operator: "|"},
	ir.Xor:          {operator: "^"},
	ir.Shl:          {operator: "<<"},
	ir.ShrS:         {operator: ">>", signed: true},
	ir.ShrU:         {operator: ">>"},
	ir.MinS:         {function: "min", signed: true},
	ir.MinU:         {function: "min"},
	ir.MaxS:         {function: "max", signed: true},
	ir.MaxU:         {function: "max"},
	ir.PopCount:     {function: "popcount"},
	ir.LeadingZeros: {function: "clz"},
	ir.Offset:       {operator: "+"},

	ir.FAdd:     {operator: "+"},
	ir.FSub:     {operator: "-"},
	ir.FMul:     {operator: "*"},
	ir.FDiv:     {operator: "/"},
	ir.FAbs:     {function: "fabs"},
	ir.FSqrt:    {function: "sqrt"},
	ir.FInvSqrt: {function: "rsqrt"},
	ir.FMA:      {function: "fma"},
	ir.FFloor:   {function: "floor"},
	ir.FCeil:    {function: "ceil"},
	ir.FTrunc:   {function: "trunc"},

	ir.Eq:  {operator: "==", opposite: "!="},
	ir.Ne:  {operator: "!=", opposite: "=="},
	ir.LtS: {operator: "<", opposite: ">=", signed: true},
	ir.LeS: {operator: "<=", opposite: ">", signed: true},
	ir.LtU: {operator: "<", opposite: ">="},
	ir.LeU: {operator: "<=", opposite: ">"},
	ir.FEq: {operator: "==", opposite: "!="},
	ir.FNe: {operator: "!=", opposite: "=="},
	ir.FLt: {operator: "<"},
	ir.FLe: {operator: "<="},
}

// fastForms stand in for forms on F32 under FastMath.
var fastForms = map[ir.Op]form{
	ir.FDiv: {function: "native_divide"}, ir.FSqrt: {function: "native_sqrt"}, ir.FInvSqrt: {function: "native_rsqrt"},
}

// wholeFrom is the magnitude from which a float has no bits left for a fraction.
var wholeFrom = map[ir.Type]string{ir.F32: "0x1p23f", ir.F64: "0x1p52"}

var threadQueries = map[ir.Op]string{
	ir.LaneID: "get_local_id", ir.LaneCount: "get_local_size", ir.GroupID: "get_group_id", ir.GroupCount: "get_num_groups",
}

// operand is an expression for v that has exactly the type of v, as overloaded built-ins require.
func (p *printer) operand(v *ir.Value) expr {
	switch {
	case v.Op == ir.Const:
		return literal(v)
	case p.folded[v.ID]:
		return p.compute(v)
	}
	return atom(p.name(p.vars.Of(v)))
}

func (p *printer) operands(values []*ir.Value) []expr {
	list := make([]expr, len(values))
	for i, v := range values {
		list[i] = p.operand(v)
	}
	return list
}

// signed is the operand v in the signed type of its size.
func (p *printer) signed(v *ir.Value) expr {
	if v.Op == ir.Const && small(v.Int) && !narrow(v.Type) {
		return number(fmt.Sprintf("%d%s", v.Int, longSuffix(v.Type)))
	}
	return cast(typeNames[v.Type].signed, p.operand(v))
}

func (p *printer) condition(t test) string {
	if t.negated {
		return p.not(t.branch.Args[0]).text
	}
	return p.operand(t.branch.Args[0]).text
}

func (p *printer) not(v *ir.Value) expr {
	switch form := forms[v.Op]; {
	case p.folded[v.ID] && v.Op == ir.Not:
		return p.operand(v.Args[0])
	case p.folded[v.ID] && form.opposite != "":
		form.operator = form.opposite
		return p.apply(form, v)
	}
	return unary("!", p.operand(v))
}

// compute is the expression that does what v does.
func (p *printer) compute(v *ir.Value) expr {
	typ := typeName(v.Type)
	if v.Op.Is(ir.Atomic) {
		return p.atomic(v)
	}
	switch v.Op {
	case ir.Load, ir.Store, ir.LoadVec, ir.StoreVec:
		return p.access(v)
	case ir.Accumulate:
		return p.accumulate(v)
	case ir.Call:
		return p.invoke(v)
	case ir.Barrier:
		return atom("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)")
	case ir.LaneID, ir.LaneCount, ir.GroupID, ir.GroupCount:
		return cast(typ, atom(fmt.Sprintf("%s(%d)", threadQueries[v.Op], v.Int)))
	case ir.Veil:
		return call("NARROW", atom(typ), p.operand(v.Args[0]))
	case ir.Extract:
		return p.part(v.Args[0], v.Int)
	case ir.Select:
		cond, yes, no := p.operand(v.Args[0]), p.operand(v.Args[1]), p.operand(v.Args[2])
		return demote(v, expr{cond.at(prefix) + " ? " + yes.text + " : " + no.text, loose})
	case ir.Not:
		return p.not(v.Args[0])
	case ir.FNeg:
		return unary("-", p.operand(v.Args[0]))
	case ir.FRoundEven:
		return call("ROUND_EVEN", p.operand(v.Args[0]), atom(wholeFrom[v.Type]))
	case ir.Trunc, ir.ZExt, ir.UToF, ir.FConvert:
		return convert(v, p.operand(v.Args[0]))
	case ir.SExt, ir.SToF:
		if x := v.Args[0]; widensSum(v) {
			return cast(typ, call("NARROW", atom(typeNames[x.Type].signed), p.operand(x)))
		}
		return cast(typ, p.signed(v.Args[0]))
	case ir.FToU:
		return call("convert_"+typ+"_sat", p.operand(v.Args[0]))
	case ir.FToS:
		return cast(typ, call("convert_"+typeNames[v.Type].signed+"_sat", p.operand(v.Args[0])))
	case ir.Bitcast:
		if typ == typeName(v.Args[0].Type) {
			return p.operand(v.Args[0])
		}
		return call("as_"+typ, p.operand(v.Args[0]))
	}
	if fast, ok := fastForms[v.Op]; ok && p.f.FastMath && v.Type == ir.F32 {
		return p.apply(fast, v)
	}
	return p.apply(forms[v.Op], v)
}

func (p *printer) apply(form form, v *ir.Value) expr {
	args := make([]expr, len(v.Args))
	for i, arg := range v.Args {
		if form.signed {
			args[i] = p.signed(arg)
		} else {
			args[i] = p.operand(arg)
		}
	}
	var e expr
	switch {
	case form.function != "":
		e = call(form.function, args...)
	case narrow(v.Type) && (v.Op == ir.Mul || v.Op == ir.Shl):
		// Promotion alone would give an int, which these two can overflow.
		e = infix(cast("uint", args[0]), form.operator, args[1])
	default:
		e = infix(args[0], form.operator, args[1])
	}
	if form.signed && v.Type != ir.Bool {
		return convert(v, e)
	}
	return demote(v, e)
}

func (p *printer) access(v *ir.Value) expr {
	address := p.operand(v.Args[0])
	place := func(typ string) expr { return call(spaces[v.Space].macro, atom(typ), address) }
	scalar := func(t ir.Type) expr {
		if t == ir.Bool {
			t = ir.I8
		}
		return place(typeName(t))
	}
	stored := p.operands(v.Args[1:])
	switch v.Op {
	case ir.Store:
		return expr{scalar(v.Args[1].Type).text + " = " + stored[0].text, loose}
	case ir.LoadVec:
		return place(vectorType(emit.Parts(v)))
	case ir.StoreVec:
		typ := vectorType(emit.Parts(v))
		return expr{place(typ).text + " = " + call("("+typ+")", stored...).text, loose}
	}
	if v.Type == ir.Bool {
		return cast("bool", scalar(v.Type))
	}
	return scalar(v.Type)
}
