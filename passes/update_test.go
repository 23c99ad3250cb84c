package passes

import (
	"math"
	"testing"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/ir/interp"
	"github.com/gokernel/gokernel/passes/calls"
	"github.com/gokernel/gokernel/runtime/plan"
)

// TestUpdates holds package launch to the interpreter's Accumulate, for every operator and type.
func TestUpdates(t *testing.T) {
	u := newUnit(sampleLoop(t, "CountBytes"))
	for operator := plan.BinAdd; operator <= plan.LastOperator; operator++ {
		types := []ir.Type{ir.I8, ir.I16, ir.I32, ir.I64}
		if operator >= plan.BinFloatAdd {
			types = []ir.Type{ir.F32, ir.F64}
		}
		for _, typ := range types {
			n := binder{unit: u, update: update{operator, typ, ir.Global}}
			lowered := updater(typ, func(b *ir.Builder, p, term *ir.Value) {
				n.call(b, "Update", b.Emit(ir.Bitcast, ir.I64, p), toBits(b, term))
			})
			plain := updater(typ, func(b *ir.Builder, p, term *ir.Value) { b.Emit(ir.Accumulate, ir.Void, p, term).Int = int64(operator) })
			identity := binHook{binder: n, Builder: &ir.Builder{Func: plain}}.identity().Int
			for _, bin := range edgesOf(typ) {
				if got, want := updated(t, lowered, bin, identity), updated(t, updater(typ, func(*ir.Builder, *ir.Value, *ir.Value) {}), bin, 0); got != want {
					t.Errorf("%+v: the identity turns %#x into %#x", n.update, want, got)
				}
				for _, term := range edgesOf(typ) {
					if got, want := updated(t, lowered, bin, term), updated(t, plain, bin, term); got != want {
						t.Errorf("%+v of %#x and %#x: got %#x, want %#x", n.update, bin, term, got, want)
					}
				}
			}
		}
	}
}

func updater(t ir.Type, emit func(b *ir.Builder, p, term *ir.Value)) *ir.Func {
	f := &ir.Func{Name: "update"}
	p, term, b := f.NewParam(ir.Ptr, "p"), f.NewParam(t, "term"), ir.NewBuilder(f)
	emit(b, p, term)
	b.Return()
	calls.Flatten(f)
	return f
}

func edgesOf(t ir.Type) []int64 {
	if t.IsInt() {
		least := int64(-1) << (t.Bits() - 1)
		return []int64{0, 1, -1, 77, least, ^least}
	}
	var edges []int64
	for _, x := range []float64{0, 1.5, 0x1p-140, math.Inf(1), math.NaN()} {
		edges = append(edges, new(ir.Func).Float(t, x).Int, new(ir.Func).Float(t, -x).Int)
	}
	return edges
}

// updated is a word whose last bytes were the bin. All NaNs are made alike.
func updated(t *testing.T, f *ir.Func, bin, term int64) int64 {
	t.Helper()
	m, typ := interp.New(), f.Params[1].Type
	word := m.Alloc(8)
	at := word + 8 - typ.Size()
	m.Store(ir.I64, word, 0x0123456789abcdef)
	m.Store(typ, at, bin)
	if _, err := m.Call(f, at, term); err != nil {
		t.Fatal(err)
	}
	if typ.IsFloat() && math.IsNaN(f.Const(typ, m.Load(typ, at)).Float()) {
		m.Store(typ, at, -1)
	}
	return m.Load(ir.I64, word)
}
