package ir_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel/ir"
)

func bits32(x float32) int64 { return int64(int32(math.Float32bits(x))) }
func bits64(x float64) int64 { return int64(math.Float64bits(x)) }

func TestEvalMatchesGoOnBytes(t *testing.T) {
	truth := map[bool]int8{true: 1}
	for op, plain := range map[ir.Op]func(x, y int8) int8{
		ir.Add:  func(x, y int8) int8 { return x + y },
		ir.Sub:  func(x, y int8) int8 { return x - y },
		ir.Mul:  func(x, y int8) int8 { return x * y },
		ir.DivS: func(x, y int8) int8 { return x / y },
		ir.DivU: func(x, y int8) int8 { return int8(uint8(x) / uint8(y)) },
		ir.RemS: func(x, y int8) int8 { return x % y },
		ir.RemU: func(x, y int8) int8 { return int8(uint8(x) % uint8(y)) },
		ir.Shl:  func(x, y int8) int8 { return x << (y & 7) },
		ir.ShrS: func(x, y int8) int8 { return x >> (y & 7) },
		ir.ShrU: func(x, y int8) int8 { return int8(uint8(x) >> (y & 7)) },
		ir.MinS: func(x, y int8) int8 { return min(x, y) },
		ir.MaxU: func(x, y int8) int8 { return int8(max(uint8(x), uint8(y))) },
		ir.LtS:  func(x, y int8) int8 { return truth[x < y] },
		ir.LeU:  func(x, y int8) int8 { return truth[uint8(x) <= uint8(y)] },
	} {
		for pair := range 1 << 16 {
			x, y := int8(pair), int8(pair>>8)
			undefined := op.Is(ir.Partial) && y == 0 || (op == ir.DivS || op == ir.RemS) && x == -128 && y == -1
			got, ok := ir.Eval(op, ir.I8, ir.I8, int64(x), int64(y))
			if ok == undefined || ok && got != int64(plain(x, y)) {
				t.Fatalf("%s %d, %d = %d, %v", op, x, y, got, ok)
			}
		}
	}
}

func TestEvalCorners(t *testing.T) {
	for _, c := range []struct {
		op      ir.Op
		t, from ir.Type
		args    []int64
		want    int64
	}{
		{ir.MulHiU, ir.I32, ir.I32, []int64{-1, -1}, -2},
		{ir.MulHiU, ir.I64, ir.I64, []int64{-1, 4}, 3},
		{ir.LeadingZeros, ir.I32, ir.I32, []int64{0}, 32},
		{ir.PopCount, ir.I32, ir.I32, []int64{-1}, 32},
		{ir.ZExt, ir.I32, ir.I8, []int64{-1}, 255},
		{ir.UToF, ir.F64, ir.I32, []int64{-1}, bits64(1<<32 - 1)},
		{ir.SToF, ir.F32, ir.I64, []int64{1<<60 + 1<<36 + 1}, bits32(1<<60 + 1<<37)}, // rounding twice gives 1<<60
		{ir.FToS, ir.I32, ir.F64, []int64{bits64(-2.9)}, -2},
		{ir.FToU, ir.I64, ir.F64, []int64{bits64(1<<63 + 1<<62)}, -1 << 62},
		{ir.FNeg, ir.F32, ir.F32, []int64{0}, math.MinInt32},
		{ir.FNe, ir.Bool, ir.F64, []int64{bits64(math.NaN()), bits64(math.NaN())}, 1},
		{ir.FDiv, ir.F64, ir.F64, []int64{0, 0}, bits64(math.NaN())},
	} {
		if got, ok := ir.Eval(c.op, c.t, c.from, c.args...); !ok || got != c.want {
			t.Errorf("%s %s %#x = %#x, %v; want %#x", c.t, c.op, c.args, got, ok, c.want)
		}
	}
}

// Products of 13-bit numbers often lie halfway between two float32s, where a tiny addend decides.
func TestEvalRoundsFloat32FMAOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		x, y := float32(r.IntN(1<<13)+1), float32(r.IntN(1<<13)+1)
		z := float32(math.Ldexp(r.NormFloat64(), 30-r.IntN(100)))
		exact := new(big.Float).SetPrec(400).SetFloat64(float64(x) * float64(y))
		want, _ := exact.Add(exact, big.NewFloat(float64(z))).Float32()
		if got, _ := ir.Eval(ir.FMA, ir.F32, ir.F32, bits32(x), bits32(y), bits32(z)); got != bits32(want) {
			t.Fatalf("fma %g, %g, %g = %#x, want %#x", x, y, z, got, bits32(want))
		}
	}
}
