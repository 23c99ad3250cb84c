// More values than a kernel has parameters, of every width, with pointers among those that spill.
package spilled

import (
	"testing"

	"programs/same"
)

type Stage struct {
	Table []int32
	Shift uint8
	Bias  int16
	Gain  float32
	On    bool
}

func (s *Stage) apply(v int32) int32 {
	if s.On {
		v = int32(float32(v) * s.Gain)
	}
	return s.Table[v&3] + v>>s.Shift + int32(s.Bias)
}

type Bank struct{ A, B, C, D, E Stage }

func (b *Bank) apply(v int32) int32 { return b.A.apply(b.B.apply(b.C.apply(b.D.apply(b.E.apply(v))))) }

//gokernel:reduce
func Filter(p, q, r, s *Bank, x []int32) (sum int32) {
	for i, v := range x {
		v = p.apply(q.apply(r.apply(s.apply(v))))
		x[i] = v
		sum += v
	}
	return sum
}

func Check(t *testing.T) {
	var banks [4]Bank
	for i := range banks {
		b := &banks[i]
		for j, s := range []*Stage{&b.A, &b.B, &b.C, &b.D, &b.E} {
			k := int32(5*i + j)
			*s = Stage{[]int32{k, -k, 3 * k, 7}, uint8(k % 7 / 6), int16(9 - k), 1 + float32(k)/16, k%2 == 0}
		}
	}
	got, want := make([]int32, 50), make([]int32, 50)
	for i := range got {
		got[i], want[i] = int32(i*91), int32(i*91)
	}
	sum, err := FilterKernel(t.Context(), &banks[0], &banks[1], &banks[2], &banks[3], got)
	same.OK(t, err)
	same.Bits(t, sum, Filter(&banks[0], &banks[1], &banks[2], &banks[3], want))
	same.Bits(t, got, want)
}
