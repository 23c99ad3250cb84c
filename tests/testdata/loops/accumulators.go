// Many accumulators of different types in one loop, none starting at its identity, and a float sum
// whose bits must not depend on the run, the number of cores or the address of the data.
package accumulators // large

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"programs/same"
)

type Totals struct {
	Sum, Debt      int64
	Wrapped        int8
	Odd            uint16
	Product        uint32
	And, Or, Xor   uint64
	Low            int32
	All, Any, Seen bool
}

//gokernel:reduce
func Tally(x []int32, s *Totals, mean float64) (float64, float32) {
	growth := float32(3)
	for i, v := range x {
		s.Sum += int64(v)
		s.Debt -= int64(v) * int64(i)
		s.Wrapped = s.Wrapped + int8(v)
		if v&1 != 0 {
			s.Odd++
			s.Product *= uint32(v)
		}
		s.And &= ^(1 << (uint32(v) % 20_000))
		s.Or |= 1 << (uint32(v) % 30_000)
		s.Xor ^= uint64(v) << (i % 33)
		s.Low = min(s.Low, v&0xffffff+5)
		s.All = s.All && i != 70_000
		s.Any = s.Any || i == 256
		if i == 1024 {
			s.Seen = true
		}
		mean += float64(v>>8&0xffff) / float64(len(x))
		if i%5000 == 0 {
			growth *= 1.1
		}
	}
	return mean, growth
}

//gokernel:reduce
func Sum(x []float32) float32 {
	sum := float32(100)
	for _, v := range x {
		sum += v
	}
	return sum
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	x, f := make([]int32, 140_001), make([]float32, 30_011)
	for i := range x {
		x[i], f[i%len(f)] = int32(r.Uint32()), r.Float32()
	}
	for _, n := range []int{0, 1, 2, 255, 257, 1025, len(x)} {
		for _, flag := range []bool{false, true} {
			got := Totals{1 << 40, -17, 100, 65_000, 7, 0xfff0_ffff_0fff_fff1, 1 << 63, 0xabcdef, 900_000, !flag, flag, flag}
			want := got
			wantMean, wantGrowth := Tally(x[:n], &want, 5000.5)
			mean, growth, err := TallyKernel(t.Context(), x[:n], &got, 5000.5)
			same.OK(t, err)
			same.Bits(t, got, want)
			same.Near(t, mean, wantMean, 1e-10)
			same.Near(t, growth, wantGrowth, 1e-5)
		}
	}

	first, err := SumKernel(t.Context(), f)
	same.OK(t, err)
	same.Near(t, first, Sum(f), 4e-3)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for run := range 12 {
		runtime.GOMAXPROCS(1 + run%6)
		moved := append(make([]float32, run), f...)[run:]
		again, err := SumKernel(t.Context(), moved)
		same.OK(t, err)
		same.Bits(t, again, first)
	}
}
