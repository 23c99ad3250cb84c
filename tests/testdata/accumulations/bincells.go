// Every operator of a histogram, on narrow and wide integers, bools and floats, with bins
// that fit in group memory and bins that do not. The floats' sums and products are exact in any order.
package bincells

import (
	"math"
	"math/rand/v2"
	"testing"

	"programs/same"
)

type Integers struct {
	Sum8, Product8 uint8
	Low8           int8
	All, Any       bool
	Sum16, Xor16   int16
	High16         uint16
	And32          uint32
	Low32          int32
	Sum64          int64
	High64         uint64
}

//gokernel:reduce
func Whole(x []uint64, bins []Integers) {
	for _, v := range x {
		b := &bins[v>>40%uint64(len(bins))]
		b.Sum8 += uint8(v)
		b.Product8 *= uint8(v) | 1
		b.Low8 = min(b.Low8, int8(v>>8))
		b.All = b.All && v%64 != 0
		b.Any = b.Any || v%64 == 1
		b.Sum16 -= int16(v)
		b.Xor16 ^= int16(v >> 3)
		b.High16 = max(b.High16, uint16(v>>5))
		b.And32 &= ^(1 << (v % 256))
		b.Low32 = min(b.Low32, int32(v))
		b.Sum64 += int64(v) >> 28
		b.High64 = max(b.High64, v<<20)
	}
}

type Floats struct {
	Tiny, Low           float32
	Sum, Product        float64
	High, Least, Utmost float64
	Wave                complex64
}

//gokernel:reduce
func Real(x []uint64, odd []float64, bins []Floats) {
	for _, v := range x {
		b, special := &bins[v>>40%uint64(len(bins))], odd[v%uint64(len(odd))]
		b.Tiny += math.Float32frombits(uint32(v) & 0x80000007)
		b.Low = min(b.Low, float32(special))
		b.Sum += special
		b.Product *= float64(int(v&2) - 1)
		b.High = max(b.High, special)
		b.Least = math.Min(b.Least, special)
		b.Utmost = math.Max(b.Utmost, special)
		b.Wave += complex(float32(v%5), -1)
	}
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	x, sizes := make([]uint64, 1501), []int{1, 300, 20_000}
	if testing.Short() {
		x, sizes = x[:260], []int{3, 2000}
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
			got[k] = Integers{Sum8: 250, Product8: 3, Low8: 100, All: k%5 > 0, And32: 1<<32 - 2, Low32: 1 << 30, Sum64: 1<<32 - 1}
		}
		copy(want, got)
		Whole(x, want)
		same.OK(t, WholeKernel(t.Context(), x, got))
		same.Bits(t, got, want)

		for _, odd := range [][]float64{{minusZero}, {0, minusZero}, {1, -2, 0.5, math.NaN(), math.Inf(1), math.Inf(-1)}} {
			got, want := make([]Floats, n), make([]Floats, n)
			for k := range got {
				got[k] = Floats{Tiny: 0x1p-140, Sum: minusZero, Product: 3, High: -1, Least: 1, Utmost: minusZero}
			}
			copy(want, got)
			Real(x, odd, want)
			same.OK(t, RealKernel(t.Context(), x, odd, got))
			same.Bits(t, got, want)
		}
	}
}
