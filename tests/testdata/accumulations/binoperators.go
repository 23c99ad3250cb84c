// Every operator of a histogram, in each way of writing it.
package binoperators

import (
	"math"
	"math/rand/v2"
	"testing"

	"programs/same"
)

type flag bool

type Bin struct {
	Down, Chain        uint16
	Product            int32
	And, Clear, Or     uint64
	Xor                int8
	Seen, Unseen       bool
	All, Any           flag
	Low, High, Guarded int16
	Sum, Scale         float64
	Least              float32
	Most               float64
	Wave               complex128
}

//gokernel:reduce
func Everything(keys []uint8, x []int32, bins []Bin) {
	for i, k := range keys {
		v := x[i]
		bins[k].Down--
		bins[k].Down -= 3
		bins[k].Chain = uint16(v) + bins[k].Chain - 40000 - 40000 + 1<<(k&7)
		bins[k].Product *= v | 1
		bins[k].And &= ^(1 << (v & 31))
		bins[k].Clear = bins[k].Clear &^ (1 << (v & 15))
		bins[k].Or |= 1 << (v & 47)
		if bins[k].Xor ^= int8(v); v%1000 == 0 {
			bins[k].Seen = true
			bins[k].Unseen = false
		}
		bins[k].All = bins[k].All && v%999 != 0
		bins[k].Any = v%998 == 0 || bins[k].Any || v%997 == 0
		bins[k].Low, bins[k].High = min(bins[k].Low, int16(v)), max(int16(v>>1), max(bins[k].High, -7))
		if v%2 == 0 && bins[k].Guarded < int16(v) && v%3 != 0 {
			bins[k].Guarded = int16(v)
		}
		bins[k].Sum -= float64(v) / 8
		if v%500 == 0 {
			bins[k].Scale *= -2
		}
		bins[k].Least = min(bins[k].Least, float32(v%5))
		bins[k].Most = math.Max(bins[k].Most, float64(v))
		bins[k].Wave += complex(float64(v&3), -0.5)
	}
}

//gokernel:reduce
func Extremes(keys []uint8, x []float64) (low, high, most [8]float64) {
	for i, k := range keys {
		low[k] = min(low[k], x[i])
		high[k] = max(high[k], x[i])
		most[k] = math.Max(most[k], x[i])
	}
	return
}

//gokernel:reduce types=uint8,float32
func Generic[T uint8 | float32](keys []uint8, sums, highs []T) {
	for i, k := range keys {
		sums[k] += T(i % 3)
		highs[k] = max(highs[k], T(i%101))
	}
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	n := 20_011
	if testing.Short() {
		n = 700
	}
	keys, x := make([]uint8, n), make([]int32, n)
	for i := range keys {
		keys[i], x[i] = uint8(r.IntN(7)), int32(r.Uint32())
	}
	var got, want [8]Bin
	for k := range got {
		got[k] = Bin{Product: 3, And: math.MaxUint64, Clear: math.MaxUint64, Unseen: true, All: k > 0, Guarded: -9,
			Sum: math.Copysign(0, -1), Scale: 1, Least: 9}
	}
	want = got
	Everything(keys, x, want[:])
	same.OK(t, EverythingKernel(t.Context(), keys, x, got[:]))
	same.Bits(t, got, want)

	odd := [8][]float64{{math.Copysign(0, -1)}, {0, math.Copysign(0, -1)}, {math.NaN(), 1}, {math.NaN(), math.Inf(1)}, {-1, -2}, {math.Inf(-1)}, {5e-324}}
	floats := make([]float64, n)
	for i, k := range keys {
		floats[i] = odd[k][r.IntN(len(odd[k]))]
	}
	low, high, most, err := ExtremesKernel(t.Context(), keys, floats)
	same.OK(t, err)
	wantLow, wantHigh, wantMost := Extremes(keys, floats)
	same.Bits(t, [...]any{low, high, most}, [...]any{wantLow, wantHigh, wantMost})

	generic[uint8](t, keys)
	generic[float32](t, keys)
}

func generic[T uint8 | float32](t *testing.T, keys []uint8) {
	var got, want [2][7]T
	Generic(keys, want[0][:], want[1][:])
	same.OK(t, GenericKernel(t.Context(), keys, got[0][:], got[1][:]))
	same.Bits(t, got, want)
}
