package backend

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/opencl"
)

var scalars = []ir.Type{ir.Bool, ir.I8, ir.I16, ir.I32, ir.I64, ir.F32, ir.F64, ir.Ptr}

// TestOperations runs each operation on each type, with operands both loaded and constant.
func TestOperations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var trials []*trial
	for _, from := range scalars {
		trials = append(trials, operationsOn(from, random))
	}
	compare(t, append(trials, wideProducts()))
}

// wideProducts multiplies and shifts extended integers, for which PTX has an instruction of its own.
func wideProducts() *trial {
	tr, b, row := newTrial("wide_products", 256)
	names := []string{"an operand"}
	keep := func(op ir.Op, x, y *ir.Value) {
		b.Emit(ir.Store, ir.Void, b.Offset(row, 8*int64(len(names))), b.Op(op, x, y))
		names = append(names, fmt.Sprintf("%s of %s and %s %d", op, x.Op, y.Op, y.Int))
	}
	var extended []*ir.Value
	for _, t := range []ir.Type{ir.I8, ir.I32} {
		x := b.Emit(ir.Load, t, row)
		extended = append(extended, b.Resize(x, ir.I64, true), b.Resize(x, ir.I64, false))
	}
	for _, x := range extended {
		for _, y := range extended {
			keep(ir.Mul, x, y)
		}
		for _, n := range []int64{24, -1, -1 << 31, -1<<31 - 1, 1<<31 - 1, 1 << 31, 1<<32 - 1, 1 << 32} {
			keep(ir.Mul, x, b.Long(n))
			keep(ir.Mul, b.Long(n), x)
		}
		for _, n := range []int64{0, 2, 30, 31, 32, 63} {
			keep(ir.Shl, x, b.Long(n))
		}
	}
	b.Return()
	tr.rows = make([]int64, lanes*tr.width)
	for i, x := range edges(ir.I32) {
		tr.rows[i*tr.width] = x
	}
	tr.describe = func(column int, row []int64) string { return fmt.Sprintf("%s, from %#x", names[column], row[0]) }
	return tr
}

// An operation is an Op with the type of its result.
type operation struct {
	op ir.Op
	to ir.Type
}

// operations lists what the table of operations allows on operands of one type.
func operations(from ir.Type) []operation {
	list := []operation{{ir.Select, from}}
	if from == ir.Ptr {
		list = append(list, operation{ir.Offset, from})
	}
	for op := ir.Add; op <= ir.Bitcast; op++ {
		if op == ir.FInvSqrt {
			continue // it has no exact bits
		}
		for _, to := range scalars {
			if op.Info().Args[0].Has(from) && op.Info().Result.Has(to) && valid(op, to, from) {
				list = append(list, operation{op, to})
			}
		}
	}
	return list
}

func valid(op ir.Op, to, from ir.Type) bool {
	f := &ir.Func{}
	b := ir.NewBuilder(f)
	b.Emit(op, to, slices.Repeat([]*ir.Value{f.Const(from, 1)}, len(op.Info().Args))...)
	b.Return()
	return ir.Verify(f) == nil
}

func onOclgrind() bool {
	infos, _ := opencl.Driver.Devices()
	return len(infos) > 0 && strings.Contains(infos[0].Name, "Oclgrind")
}

func edges(t ir.Type) []int64 {
	var list []int64
	switch {
	case t == ir.Bool:
		return []int64{0, 1}
	case t.IsFloat():
		f := &ir.Func{}
		for _, x := range []float64{
			0, 0.5, 1, 1.5, 2.5, 0.1, 1.0 / 3, 0.49999999999999994, 1<<24 + 1, 1<<31 - 1, 1 << 31, 1<<32 - 1, 1<<52 + 1, 1 << 63,
			math.SmallestNonzeroFloat32, 0x1p-126, math.MaxFloat32, math.SmallestNonzeroFloat64, math.MaxFloat64, math.Inf(1), math.NaN(),
		} {
			list = append(list, f.Float(t, x).Int, f.Float(t, -x).Int)
		}
	default:
		least := int64(-1) << (t.Bits() - 1)
		numbers := []int64{0, 1, 2, 3, 7, t.Bits() - 1, 0xff, 0xffff, 1<<24 + 1, 1<<32 - 1, 1 << 32, least, least + 1}
		if !onOclgrind() {
			// These lie just above a tie in float32. Oclgrind gets them wrong, by rounding to float64 first.
			numbers = append(numbers, 1<<60+1<<36+1, least+1<<39+1)
		}
		for _, n := range numbers {
			list = append(list, t.Wrap(n), t.Wrap(-n))
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// An opCase is an operation with constants for some operands, by their numbers.
type opCase struct {
	operation
	constants map[int]int64
}

// casesOn makes every subset of an operation's operands constant. A function of
// one float gets each edge, since a compiler may fold it by other code than it runs.
func casesOn(from ir.Type, random *rand.Rand) []opCase {
	var cases []opCase
	constants := edges(from)
	for _, o := range operations(from) {
		arity := len(o.op.Info().Args)
		for subset := range 1 << arity {
			c := opCase{o, map[int]int64{}}
			for i := range arity {
				if subset>>i&1 == 1 {
					c.constants[i] = constants[random.IntN(len(constants))]
				}
			}
			cases = append(cases, c)
		}
		if arity == 1 && from.IsFloat() {
			for _, bits := range constants {
				cases = append(cases, opCase{o, map[int]int64{0: bits}})
			}
		}
	}
	return cases
}

// operationsOn is a trial whose rows start with three operands, and get a result in each further word.
func operationsOn(from ir.Type, random *rand.Rand) *trial {
	const operands = 3
	constants := edges(from)
	cases := casesOn(from, random)
	tr, b, row := newTrial("on_"+from.String(), (operands+len(cases)+len(constants)+1)&^1)

	names := make([]string, operands, tr.width)
	keep := func(name string, v *ir.Value) {
		b.Emit(ir.Store, ir.Void, b.Offset(row, 8*int64(len(names))), asWord(b, v))
		names = append(names, name)
	}
	var loaded []*ir.Value
	for i := range int64(operands) {
		loaded = append(loaded, b.Emit(ir.Load, from, b.Offset(row, 8*i)))
	}
	for _, c := range constants {
		keep("a constant", b.Func.Const(from, c))
	}
	for _, c := range cases {
		args := slices.Clone(loaded)
		for i, bits := range c.constants {
			args[i] = b.Func.Const(from, bits)
		}
		keep(fmt.Sprintf("%s %s with constants %#x", c.to, c.op, c.constants), c.apply(b, args))
	}
	b.Return()

	add := func(x, y, z int64) {
		tr.rows = append(append(tr.rows, x, y, z), make([]int64, tr.width-operands)...)
	}
	for _, x := range constants {
		for _, y := range constants {
			add(x, y, constants[random.IntN(len(constants))])
		}
	}
	for extra := 0; extra < 2*lanes || tr.threads()%lanes != 0; extra++ {
		add(from.Wrap(int64(random.Uint64())), from.Wrap(int64(random.Uint64())), from.Wrap(int64(random.Uint64())))
	}
	tr.describe = func(column int, row []int64) string { return fmt.Sprintf("%s, of %#x", names[column], row[:operands]) }
	return tr
}

// apply emits o on as many of three operands as it takes, steering around all that the IR leaves open.
func (o operation) apply(b *ir.Builder, args []*ir.Value) *ir.Value {
	args = slices.Clone(args[:len(o.op.Info().Args)])
	f, from := b.Func, args[0].Type
	// Constants are decided here, so that they reach the printers as constants.
	emit := func(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
		var bits []int64
		for _, arg := range args {
			if arg.Op != ir.Const {
				return b.Emit(op, t, args...)
			}
			bits = append(bits, arg.Int)
		}
		result, _ := ir.Eval(op, t, args[0].Type, bits...)
		return f.Const(t, result)
	}
	switch o.op {
	case ir.Select:
		if from != ir.Bool {
			args[0] = b.Op(ir.LtS, asWord(b, args[0]), b.Long(2))
		}
	case ir.Offset:
		args[1] = emit(ir.Bitcast, ir.I64, args[1])
	case ir.Shl, ir.ShrS, ir.ShrU:
		args[1] = emit(ir.And, from, args[1], f.Const(from, from.Bits()-1))
	case ir.DivS, ir.DivU, ir.RemS, ir.RemU:
		is := func(v *ir.Value, n int64) *ir.Value { return emit(ir.Eq, ir.Bool, v, f.Const(from, n)) }
		args[1] = emit(ir.Select, from, is(args[1], 0), f.Const(from, 3), args[1])
		if o.op == ir.DivS || o.op == ir.RemS {
			least := emit(ir.Select, from, is(args[0], -1<<(from.Bits()-1)), f.Const(from, -3), f.Const(from, -1))
			args[1] = emit(ir.Select, from, is(args[1], -1), least, args[1])
		}
	case ir.FToS, ir.FToU:
		lo, hi := -0.75, math.Ldexp(1, int(o.to.Bits()))
		if o.op == ir.FToS {
			lo, hi = -hi/2, hi/2
		}
		fits := emit(ir.And, ir.Bool, emit(ir.FLe, ir.Bool, f.Float(from, lo), args[0]), emit(ir.FLt, ir.Bool, args[0], f.Float(from, hi)))
		args[0] = emit(ir.Select, from, fits, args[0], f.Float(from, 7.5))
	}
	v := b.Emit(o.op, o.to, args...)
	if o.to.IsFloat() && o.op != ir.Bitcast {
		v = b.Op(ir.Select, b.Op(ir.FNe, v, v), f.Float(o.to, 12345), v)
	}
	return v
}
