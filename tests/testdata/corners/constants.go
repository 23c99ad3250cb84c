// Constants reach the device with every bit intact: infinities, NaN, negative zero, whole and
// hexadecimal floats, values that need all their digits, and the limits of the integer types.
package constants

import (
	"math"
	"testing"

	"programs/same"
)

type Row struct {
	D [12]float64
	F [8]float32
	I [4]int64
	U [2]uint64
}

//gokernel:parallel
func Use(x []float64, out []Row) {
	for i, d := range x {
		f, k := float32(d), int64(i)
		out[i].D = [12]float64{
			d + math.Inf(1), d / math.Inf(-1), d * math.NaN(), d * math.Copysign(0, -1),
			d * math.MaxFloat64, d * 0x1.fffffffffffffp-3, d * 0.30000000000000004, d + 1e23,
			d - -2, 1 / d, d * math.Pi, d + 0,
		}
		out[i].F = [8]float32{
			f + float32(math.Inf(-1)), f * float32(math.NaN()), f * math.MaxFloat32, f * 0.1,
			f + 16777217, f * 0x1.000002p0, f * 1.00000005960464478, f * 1e-10,
		}
		out[i].I = [4]int64{k + math.MinInt64, k + math.MaxInt64, int64(int32(i) + math.MinInt32), k * 0x8000_0000}
		out[i].U = [2]uint64{math.MaxUint64 / uint64(i+1), uint64(uint32(i)+math.MaxUint32) ^ 1<<63}
	}
}

func Check(t *testing.T) {
	x := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1)}
	for i := range 500 {
		x = append(x, float64(i-250)/97)
	}
	got, want := make([]Row, len(x)), make([]Row, len(x))
	Use(x, want)
	same.OK(t, UseKernel(t.Context(), x, got))
	same.Bits(t, got, want)
}
