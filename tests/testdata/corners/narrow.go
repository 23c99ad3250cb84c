// 8- and 16-bit integers wrap after every operation and widen according to their own sign,
// also when they come from a parameter, a branch or a helper.
package narrow

import (
	"testing"

	"programs/same"
)

type Row struct {
	Wide    [12]int64
	Real    [2]float32
	Carried bool
	Grew    bool
}

func pick(v, limit uint8) uint8 {
	var kept uint8
	if v > limit {
		kept = v
	}
	return kept
}

//gokernel:parallel
func Widen(u []uint8, s []int8, limit uint8, bias int8, gain int16, out []Row) {
	for i := range out {
		a, b := u[i], s[i]
		h, w := int16(b)*gain, uint16(a)*257
		r := &out[i]
		r.Wide[0] = int64(pick(a, limit))
		r.Wide[1] = int64((a + limit) / 2)
		r.Wide[2] = int64((b + bias) >> 1)
		r.Wide[3] = int64(-b)
		r.Wide[4] = int64(^a)
		r.Wide[5] = int64(uint32(b))
		r.Wide[6] = int64(int8(a))
		r.Wide[7] = int64(h / 3)
		r.Wide[8] = int64(w * w >> 3)
		r.Wide[9] = int64(uint16(h))
		r.Wide[10] = int64(max(a, limit)) + int64(min(b, bias))<<16
		r.Wide[11] = int64((a - limit) % 7)
		r.Real[0], r.Real[1] = float32(a), float32(b*bias)
		r.Carried, r.Grew = a+limit < a, b+1 > b
	}
}

func Check(t *testing.T) {
	const n = 1024
	u, s := make([]uint8, n), make([]int8, n)
	for i := range n {
		u[i], s[i] = uint8(i), int8(i*5+i/256)
	}
	for _, limit := range []uint8{3, 127, 128, 250} {
		got, want := make([]Row, n), make([]Row, n)
		Widen(u, s, limit, -int8(limit), -1234, want)
		same.OK(t, WidenKernel(t.Context(), u, s, limit, -int8(limit), -1234, got))
		same.Bits(t, got, want)
	}
}
