// Bins whose cells in group memory are wider, or are updated in halves, and floats that are subnormal, NaN or -0:
// in tables with many copies, with few, and hashed. The floats' sums are exact in any order.
package bincells

import (
	"math"
	"math/rand/v2"
	"testing"

	"programs/same"
)

type Integers struct {
	Sum8  uint8
	Low16 int16
	Sum64 int64
	Sums  [2]int32
}

//gokernel:reduce
func Whole(x []uint64, bins []Integers) {
	for _, v := range x {
		b := &bins[v>>40%uint64(len(bins))]
		b.Sum8 += uint8(v)
		b.Low16 = min(b.Low16, int16(v>>8))
		b.Sums[v>>8&1] += int32(v)
		b.Sum64 += int64(v) >> 28
	}
}

type Floats struct {
	Tiny, Low float32
	Sum       float64
}

//gokernel:reduce
func Real(x []uint64, odd []float64, bins []Floats) {
	for _, v := range x {
		b, special := &bins[v>>40%uint64(len(bins))], odd[v%uint64(len(odd))]
		b.Tiny += math.Float32frombits(uint32(v) & 0x80000007)
		b.Low = min(b.Low, float32(special))
		b.Sum += special
	}
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	x, sizes := make([]uint64, 1501), []int{1, 300, 20_000}
	if testing.Short() {
		x, sizes = x[:260], []int{3, 5000}
	}
	for i := range x {
		if x[i] = r.Uint64(); i%3 == 0 {
			x[i] &= 1<<40 - 1 // the first bin is hot
		}
	}
	minusZero := math.Copysign(0, -1)
	for _, n := range sizes {
		got, want := make([]Integers, n), make([]Integers, n)
		for k := range got {
			got[k] = Integers{Sum8: 250, Low16: 100, Sum64: 1<<32 - 1}
		}
		copy(want, got)
		Whole(x, want)
		same.OK(t, WholeKernel(t.Context(), x, got))
		same.Bits(t, got, want)

		for _, odd := range [][]float64{{minusZero}, {0, minusZero}, {1, -2, 0.5, math.NaN(), math.Inf(1), math.Inf(-1)}} {
			got, want := make([]Floats, n), make([]Floats, n)
			for k := range got {
				got[k] = Floats{Tiny: 0x1p-140, Sum: minusZero}
			}
			copy(want, got)
			Real(x, odd, want)
			same.OK(t, RealKernel(t.Context(), x, odd, got))
			same.Bits(t, got, want)
		}
	}
}
