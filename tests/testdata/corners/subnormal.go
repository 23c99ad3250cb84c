// Subnormal floats are not flushed to zero, as elements, parameters, constants or results,
// and running a kernel leaves the host's own arithmetic as it was.
package subnormal

import (
	"math"
	"testing"

	"programs/same"
)

type Row struct {
	F        [8]float32
	D        [6]float64
	Positive [2]bool
}

//gokernel:parallel
func Tiny(x []float32, y []float64, eps float32, out []Row) {
	for i, f := range x {
		d := y[i]
		out[i].F = [8]float32{
			f + eps, f * 0.3, f / 3, eps / f, f * 0x1p100,
			f - math.SmallestNonzeroFloat32, max(f, eps), float32(float64(f) * 0.75),
		}
		out[i].D = [6]float64{
			d * 0.3, d / 3, d * 0x1p1000, d - math.SmallestNonzeroFloat64,
			float64(f), min(d, 3e-320),
		}
		out[i].Positive = [2]bool{f > 0, d > 0}
	}
}

func Check(t *testing.T) {
	var x []float32
	var y []float64
	for k := range 54 {
		for _, m := range []uint64{1, 3, 5, 0x55} {
			f := math.Float32frombits(uint32(m << (k % 24) % (1 << 25)))
			d := math.Float64frombits(m << k % (1 << 54))
			x, y = append(x, f, -f), append(y, d, -d)
		}
	}
	const eps = 7e-43
	got, want, again := make([]Row, len(x)), make([]Row, len(x)), make([]Row, len(x))
	Tiny(x, y, eps, want)
	same.OK(t, TinyKernel(t.Context(), x, y, eps, got))
	Tiny(x, y, eps, again)
	same.Bits(t, got, want)
	same.Bits(t, again, want)

	// Bit patterns, because a host that flushes would also compare the floats as equal.
	same.Bits(t, math.Float32bits(again[0].F[0]), math.Float32bits(eps)+1)
}
