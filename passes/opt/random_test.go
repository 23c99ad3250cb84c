package opt_test

import (
	"math"
	"math/rand/v2"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A program is a random function being written, as naively as the front end would.
// It takes two pointers to arrays of cells, which may overlap, and two I64s.
type program struct {
	*ir.Builder
	rand    *rand.Rand
	callees []*ir.Func
	locals  []local
	pool    []*ir.Value // values that dominate the current block
	targets []*ir.Block // for break and continue
}

type local struct {
	addr  *ir.Value
	typ   ir.Type
	count int64
}

// A cell has an I64 at 0, an F64 at 8, an I32 at 16 and an F32 at 20.
const cellSize, cellCount = 24, 4

var (
	cellOffsets = map[ir.Type]int64{ir.I64: 0, ir.F64: 8, ir.I32: 16, ir.F32: 20}
	cellTypes   = []ir.Type{ir.I64, ir.I64, ir.F64, ir.I32, ir.F32}
	scalarTypes = []ir.Type{ir.Bool, ir.I8, ir.I16, ir.I32, ir.I64, ir.F32, ir.F64}
	someInts    = []int64{0, 0, 1, 1, -1, 2, 3, 4, 7, 8, 31, 63, 64, 127, 128, 255, -128, 1 << 31, 1<<31 - 1, 1 << 62, math.MinInt64, math.MaxInt64}
	someFloats  = []float64{0, math.Copysign(0, -1), 1, -1, 2, 0.5, 3, 0.1, -2.5, 0x1p127, 0x1p-140, 0x1p-1070, 1e300, math.Inf(1), math.NaN()}
	plain       = &ir.Ref{}
)

func oneOf[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

func randomProgram(r *rand.Rand, depth int, callees ...*ir.Func) *ir.Func {
	f := &ir.Func{Name: "f", Results: []ir.Type{ir.I64}}
	p := &program{Builder: ir.NewBuilder(f), rand: r, callees: callees}
	f.NewParam(ir.Ptr, "p")
	f.NewParam(ir.Ptr, "q")
	p.pool = []*ir.Value{f.NewParam(ir.I64, "a"), f.NewParam(ir.I64, "b")}
	p.declare(ir.I64, 1)
	p.declare(ir.Bool, 1)
	p.declare(ir.I64, cellCount)
	p.statements(depth)
	p.finish()
	return f
}

// finish returns a digest of the I64 locals.
func (p *program) finish() {
	sum := p.expr(ir.I64, 1)
	for _, l := range p.locals {
		if l.typ == ir.I64 {
			sum = p.Op(ir.Add, p.Op(ir.Mul, sum, p.Long(31)), p.Emit(ir.Load, ir.I64, p.element(l)))
		}
	}
	p.Return(sum)
}

func (p *program) variable(size int64) *ir.Value {
	return p.EmitAux(ir.Local, ir.Ptr, &ir.Var{Kind: ir.Automatic, Name: "v", Layout: &ir.Layout{Size: size}})
}

func (p *program) declare(t ir.Type, count int64) {
	l := local{p.variable(count * t.Size()), t, count}
	for i := range count {
		p.Emit(ir.Store, ir.Void, p.Offset(l.addr, i*t.Size()), p.expr(t, 1))
	}
	p.locals = append(p.locals, l)
}

// index is a checked index below count, which now and then fails.
func (p *program) index(count int64) *ir.Value {
	if p.rand.IntN(3) > 0 {
		return p.Long(p.rand.Int64N(count))
	}
	i := p.Op(ir.And, p.expr(ir.I64, 1), p.Long(count-1))
	if p.rand.IntN(4) == 0 {
		i = p.Op(ir.Add, p.Op(ir.And, i, p.Long(1)), p.Long(p.rand.Int64N(count)))
	}
	p.EmitAux(ir.Check, ir.Void, &ir.Failure{Kind: plan.Index}, p.Op(ir.LtU, i, p.Long(count)), i, p.Long(count))
	return i
}

func (p *program) element(l local) *ir.Value {
	if l.count == 1 {
		return l.addr
	}
	addr := l.addr
	if p.rand.IntN(4) == 0 { // through a pointer variable
		holder := p.variable(8)
		p.Emit(ir.Store, ir.Void, holder, addr)
		addr = p.Emit(ir.Load, ir.Ptr, holder)
	}
	return p.Emit(ir.Offset, ir.Ptr, addr, p.Op(ir.Mul, p.index(l.count), p.Long(l.typ.Size())))
}

func (p *program) field(t ir.Type) *ir.Value {
	cell := p.Emit(ir.Offset, ir.Ptr, p.Func.Params[p.rand.IntN(2)], p.Op(ir.Mul, p.Long(cellSize), p.index(cellCount)))
	return p.Offset(cell, cellOffsets[t])
}

func (p *program) constant(t ir.Type) *ir.Value {
	if t.IsFloat() {
		return p.Func.Float(t, oneOf(p.rand, someFloats...))
	}
	return p.Func.Const(t, oneOf(p.rand, someInts...))
}

func (p *program) leaf(t ir.Type) *ir.Value {
	for range 6 {
		_, inCell := cellOffsets[t]
		switch v := oneOf(p.rand, p.pool...); {
		case v.Type == t:
			return v
		case inCell && p.rand.IntN(6) == 0:
			return p.EmitAux(ir.Load, t, plain, p.field(t))
		case len(p.locals) > 0:
			if l := oneOf(p.rand, p.locals...); l.typ == t {
				return p.Emit(ir.Load, t, p.element(l))
			}
		}
	}
	if t.IsInt() {
		return p.Resize(p.Func.Params[2], t, true)
	}
	return p.constant(t)
}

// expr is a value of type t, from any operation in the table that can give one.
func (p *program) expr(t ir.Type, depth int) *ir.Value {
	if p.rand.IntN(4) == 0 {
		return p.constant(t)
	}
	if depth == 0 {
		return p.leaf(t)
	}
	for {
		op := ir.Select + ir.Op(p.rand.IntN(int(ir.Bitcast-ir.Select)+1))
		from := oneOf(p.rand, scalarTypes...)
		if op.Is(ir.Uniform) || op == ir.Select {
			from = t
		}
		classes := op.Info().Args
		if op.Info().Result.Has(t) && classes[len(classes)-1].Has(from) && converts(op, t, from) {
			v := p.Emit(op, t, p.operands(op, from, depth-1)...)
			p.pool = append(p.pool, v)
			return v
		}
	}
}

func converts(op ir.Op, to, from ir.Type) bool {
	switch op {
	case ir.Trunc:
		return to.Size() < from.Size()
	case ir.SExt, ir.ZExt:
		return to.Size() > from.Size()
	case ir.FConvert:
		return to != from
	case ir.Bitcast:
		return to != from && to.Size() == from.Size()
	}
	return true
}

// operands are ones for which op is defined.
func (p *program) operands(op ir.Op, t ir.Type, depth int) []*ir.Value {
	args := make([]*ir.Value, len(op.Info().Args))
	for i := range args {
		if op == ir.Select && i == 0 {
			args[i] = p.expr(ir.Bool, depth)
		} else if t == ir.F64 && p.rand.IntN(3) == 0 {
			args[i] = p.Emit(ir.FConvert, t, p.expr(ir.F32, depth))
		} else if t.IsInt() && p.rand.IntN(3) == 0 {
			args[i] = p.Resize(p.expr(oneOf(p.rand, ir.I8, ir.I16, ir.I32, ir.I64), depth), t, p.rand.IntN(2) == 0)
		} else {
			args[i] = p.expr(t, depth)
		}
	}
	switch {
	case op.Is(ir.Partial):
		bad := p.Op(ir.Or, p.Op(ir.Eq, args[1], p.Func.Const(t, 0)), p.Op(ir.Eq, args[1], p.Func.Const(t, -1)))
		args[1] = p.Op(ir.Select, bad, p.Func.Const(t, 5), args[1])
	case op == ir.Shl || op == ir.ShrS || op == ir.ShrU:
		args[1] = p.Op(ir.And, args[1], p.Func.Const(t, t.Bits()-1))
	case op == ir.Bitcast:
		args[0] = p.observable(args[0])
	}
	return args
}

// observable hides the bits of a NaN, which passes may change.
func (p *program) observable(v *ir.Value) *ir.Value {
	if !v.Type.IsFloat() {
		return v
	}
	return p.Op(ir.Select, p.Op(ir.FNe, v, v), p.Func.Float(v.Type, 42), v)
}

// in writes the code that starts at b, in a scope of its own, and then jumps to next.
func (p *program) in(b, next *ir.Block, write func()) {
	locals, pool, targets := len(p.locals), len(p.pool), len(p.targets)
	p.Block = b
	write()
	p.Jump(next)
	p.locals, p.pool, p.targets, p.Block = p.locals[:locals], p.pool[:pool], p.targets[:targets], next
}

func (p *program) ifElse(cond *ir.Value, yes, no func()) {
	a, b, join := p.Func.NewBlock(), p.Func.NewBlock(), p.Func.NewBlock()
	p.Branch(cond, a, b)
	p.in(a, join, yes)
	p.in(b, join, no)
}

// condition may use && and ||.
func (p *program) condition() *ir.Value {
	if p.rand.IntN(2) == 0 {
		return p.expr(ir.Bool, p.rand.IntN(3))
	}
	result, isOr := p.variable(1), p.rand.IntN(2) == 0
	arms := []func(){
		func() { p.Emit(ir.Store, ir.Void, result, p.Func.Bool(isOr)) },
		func() { p.Emit(ir.Store, ir.Void, result, p.condition()) },
	}
	first := p.rand.IntN(2)
	p.ifElse(p.Op(ir.LtS, p.leaf(ir.I64), p.leaf(ir.I64)), arms[first], arms[1-first])
	return p.Emit(ir.Load, ir.Bool, result)
}

// loop counts to a constant or to a small variable. Some can also be entered in the
// middle, and some have a fresh counter for each iteration.
func (p *program) loop(depth int) {
	counter, limit := p.variable(8), p.Long(p.rand.Int64N(5))
	if p.rand.IntN(2) == 0 {
		limit = p.Op(ir.And, p.leaf(ir.I64), p.Long(3))
	}
	p.Emit(ir.Store, ir.Void, counter, p.Long(0))
	head, body, post, done := p.Func.NewBlock(), p.Func.NewBlock(), p.Func.NewBlock(), p.Func.NewBlock()
	sideways := p.rand.IntN(8) == 0
	if sideways {
		p.Branch(p.condition(), head, post)
	} else {
		p.Jump(head)
	}
	p.Block = head
	first, fresh := counter, !sideways && p.rand.IntN(3) == 0
	if fresh {
		counter = p.Emit(ir.Phi, ir.Ptr, first)
	}
	i := p.Emit(ir.Load, ir.I64, counter)
	p.Branch(p.Op(ir.LtS, i, limit), body, done)
	p.in(body, post, func() {
		p.pool, p.targets = append(p.pool, i, i, i), append(p.targets, post, done)
		p.pool = append(p.pool, p.Emit(ir.Load, ir.I64, oneOf(p.rand, counter, counter, first)))
		p.statements(depth)
	})
	next := counter
	if fresh {
		next = p.variable(8)
		counter.Args = append(counter.Args, next)
	}
	p.Emit(ir.Store, ir.Void, next, p.Op(ir.Add, p.Emit(ir.Load, ir.I64, counter), p.Long(1)))
	p.Jump(head)
	p.Block = done
}

// leave breaks, continues, returns or panics, and goes on in a block that nothing reaches.
func (p *program) leave() {
	switch n := p.rand.IntN(8); {
	case n > 1 && len(p.targets) > 0:
		p.Jump(oneOf(p.rand, p.targets...))
	case n > 0:
		p.finish()
	default:
		p.EmitAux(ir.Panic, ir.Void, &ir.Failure{}, p.leaf(ir.I64), p.Long(0))
	}
	p.Block = p.Func.NewBlock()
}

func (p *program) statements(depth int) {
	inner := func() { p.statements(depth - 1) }
	for range 1 + p.rand.IntN(4) {
		switch n := p.rand.IntN(12); {
		case n < 2 && depth > 0:
			p.ifElse(p.condition(), inner, oneOf(p.rand, inner, func() {}))
		case n < 4 && depth > 0:
			p.loop(depth - 1)
		case n == 4 && depth > 0:
			p.ifElse(p.condition(), p.leave, func() {})
		case n == 5 && len(p.callees) > 0:
			args := []*ir.Value{p.Func.Params[1], p.Func.Params[0], p.expr(ir.I64, 1), p.expr(ir.I64, 0)}
			p.Emit(ir.Store, ir.Void, p.locals[0].addr, p.Call(oneOf(p.rand, p.callees...), args...)[0])
		case n == 6:
			p.declare(oneOf(p.rand, scalarTypes...), oneOf[int64](p.rand, 1, 1, 2))
		case n < 9:
			t := oneOf(p.rand, cellTypes...)
			p.EmitAux(ir.Store, ir.Void, plain, p.field(t), p.observable(p.expr(t, p.rand.IntN(5))))
		default:
			l := oneOf(p.rand, p.locals...)
			p.Emit(ir.Store, ir.Void, p.element(l), p.expr(l.typ, p.rand.IntN(3)))
		}
	}
}
