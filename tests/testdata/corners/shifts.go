// Shift counts are never masked or truncated: at or past the width the result is 0, or -1 for a
// negative value shifted right. A negative count is a panic.
package shifts

import (
	"testing"

	"programs/same"
)

type Row struct {
	U8        [2]uint8
	I16       [2]int16
	U32       [2]uint32
	I32       [2]int32
	U64       [2]uint64
	I64       [2]int64
	Mask, Top uint64
}

//gokernel:parallel
func Shift(x []uint64, by []int64, out []Row) {
	for i, v := range x {
		k := by[i]
		first := v << k
		u, small := uint64(k), uint8(k)
		out[i] = Row{
			U8:   [2]uint8{uint8(v) << u, uint8(v) >> u},
			I16:  [2]int16{int16(v) << k, int16(v) >> k},
			U32:  [2]uint32{uint32(v) << u, uint32(v) >> small},
			I32:  [2]int32{int32(v) << small, int32(v) >> u},
			U64:  [2]uint64{first, v >> u},
			I64:  [2]int64{int64(v) << u, int64(v) >> k},
			Mask: 1<<u - 1,
			Top:  v>>(64-u) | v>>(1<<(small&7)),
		}
	}
}

func Check(t *testing.T) {
	counts := []int64{127, 128, 255, 256, 257, 1 << 16, 1 << 31, 1 << 32, 1<<32 + 1, 1<<62 + 3}
	for k := range int64(70) {
		counts = append(counts, k)
	}
	var x []uint64
	var by []int64
	for _, v := range []uint64{1, 1<<64 - 1, 1 << 63, 0x7f00_0000_8000_8081, 0xdead_beef_7ace_7b1d} {
		for _, k := range counts {
			x, by = append(x, v), append(by, k)
		}
	}
	got, want := make([]Row, len(x)), make([]Row, len(x))
	Shift(x, by, want)
	same.OK(t, ShiftKernel(t.Context(), x, by, got))
	same.Bits(t, got, want)

	by[301] = -1
	clear(got)
	clear(want)
	same.Panic(t, ShiftKernel(t.Context(), x, by, got), func() { Shift(x, by, want) })
	same.Bits(t, got[:301], want[:301])
}
