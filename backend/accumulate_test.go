package backend

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/backend/ptx"
	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// TestAccumulate runs each native operator on each type, in both spaces.
func TestAccumulate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var trials []*trial
	for _, typ := range []ir.Type{ir.I32, ir.I64, ir.F32, ir.F64} {
		trials = append(trials, accumulationsOn(typ, random))
	}
	compare(t, trials)
}

// accumulationsOn combines the second word of a row with copies of the first.
func accumulationsOn(t ir.Type, random *rand.Rand) *trial {
	tr, b, row := newTrial("accumulate_"+t.String(), 20)
	x, term := b.Emit(ir.Load, t, row), b.Emit(ir.Load, t, b.Offset(row, 8))
	cell := b.Emit(ir.Bitcast, ir.Ptr, b.Op(ir.Mul, b.Resize(b.Emit(ir.LaneID, ir.I32), ir.I64, false), b.Long(8)))
	names := []string{"the bin", "the term"}
	for operator := plan.BinAdd; operator <= plan.LastOperator; operator++ {
		if !ir.IsNative(operator, t) || t.IsFloat() != (operator >= plan.BinFloatAdd) {
			continue
		}
		for _, space := range []ir.Space{ir.Global, ir.Dynamic} {
			result := b.Offset(row, 8*int64(len(names)))
			bin := map[ir.Space]*ir.Value{ir.Global: result, ir.Dynamic: cell}[space]
			b.Emit(ir.Store, ir.Void, bin, x).Space = space
			update := b.Emit(ir.Accumulate, ir.Void, bin, term)
			update.Int, update.Space = int64(operator), space
			sum := b.Emit(ir.Load, t, bin)
			sum.Space = space
			b.Emit(ir.Store, ir.Void, result, sum)
			names = append(names, fmt.Sprintf("%s in space %d", ir.OperatorOp(operator), space))
		}
	}
	b.Return()
	tr.rows, tr.dynamicBytes = make([]int64, 2*lanes*tr.width), 8*lanes
	for i := 0; i < len(tr.rows); i += tr.width {
		for word := range 2 {
			if tr.rows[i+word] = int64(random.Uint64()); t.IsFloat() {
				tr.rows[i+word] = tr.kernel.Float(t, random.NormFloat64()).Int
			}
		}
	}
	tr.describe = func(column int, row []int64) string { return fmt.Sprintf("%s, of %#x", names[column], row[:2]) }
	return tr
}

func TestOnlyNativeAccumulationsArePrinted(t *testing.T) {
	for _, operation := range []string{"mul %p, 2", "add %p, 1:i8", "fmin %p, 1.5", "add %p, 1, 0", "add.private %p, 1"} {
		for _, printer := range printers {
			if text, err := printer(golden.Parse(t, "func f(ptr %p) {\naccumulate."+operation+"\nreturn\n}")); err == nil {
				t.Errorf("%s was printed:\n%s", operation, text)
			}
		}
	}
}

func TestOnlySumsOfDoublesNeedANewerGPU(t *testing.T) {
	for term, want := range map[string]string{"1.5:f32": "sm_50", "1.5": "sm_60"} {
		text := must(ptx.Print(golden.Parse(t, "func f(ptr %p) {\naccumulate.fadd %p, "+term+"\nreturn\n}")))(t)
		if !strings.Contains(text, ".target "+want) {
			t.Errorf("want %s in\n%s", want, text)
		}
	}
}
