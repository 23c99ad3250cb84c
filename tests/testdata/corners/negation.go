// NVIDIA's assembler does not wrap a 16-bit negation, and drops a negation from a min or max
// of three. These are the ways in which a compiler may come to write them.
package negation

import (
	"math"
	"testing"

	"programs/same"
)

type outcome struct {
	Widened, Absolute, Product, Quotient, Complement, Truncated, Ordered int32
	Least, Greatest, LeastByte                                           int32
}

//gokernel:parallel
func Negate(out []outcome, x, y, z []int16, k int) {
	for i, v := range x {
		o := &out[i]
		absolute := v
		if v < 0 {
			absolute = -v
		}
		o.Widened, o.Absolute = int32(-v), int32(absolute)
		o.Product, o.Quotient = int32(y[i]*-1), int32(z[i]/-1)
		o.Complement, o.Truncated = int32(^(y[i]+z[i])+1), int32(int16(-int32(v^y[i])))
		if -v <= y[i] {
			o.Ordered = 1
		}
		o.Least, o.Greatest = int32(min(-int16(k), y[i], z[i])), int32(max(y[i], -v, z[i]))
		o.LeastByte = int32(min(-int8(v&63), int8(y[i]), int8(z[i])))
	}
}

//gokernel:reduce
func Extremes(out [][6]int64, x, y, z []int32, k int) (least, most int32) {
	for i, v := range x {
		chosen := y[i]
		if negated := -v; negated < chosen {
			chosen = negated
		}
		if z[i] < chosen {
			chosen = z[i]
		}
		out[i] = [6]int64{
			int64(min(y[i], -v, z[i])), int64(max(z[i], y[i]*-1, v)), int64(min(max(v, 10), int32(-k), z[i])),
			int64(chosen), max(int64(y[i]), int64(-z[i]), int64(v)), int64(max(-y[i], -v, -z[i])),
		}
		least, most = min(least, -(v>>1)), max(most, y[i]>>2*-1)
	}
	return least, most
}

//gokernel:parallel
func Unsigned(out [][5]uint64, x, y, z []int32) {
	for i := range x {
		a, b, c := uint32(x[i]), uint32(y[i]), uint32(z[i])
		chosen := b
		if -a < chosen {
			chosen = -a
		}
		if c < chosen {
			chosen = c
		}
		out[i] = [5]uint64{
			uint64(min(max(a, 10), -b, c)), uint64(max(b, c*math.MaxUint32, a)), uint64(chosen),
			max(uint64(b), uint64(-c), uint64(a)), uint64(min(int64(a), int64(-b), int64(c))),
		}
	}
}

func widened(values []int16) (wide []int32) {
	for _, v := range values {
		wide = append(wide, int32(v)<<16)
	}
	return wide
}

func Check(t *testing.T) {
	edges := []int16{math.MinInt16, math.MinInt16 + 1, -2, 0, 1, 37, math.MaxInt16}
	var x, y, z []int16
	for i := range len(edges) * len(edges) * len(edges) {
		x, y, z = append(x, edges[i%7]), append(y, edges[i/7%7]), append(z, edges[i/49])
	}
	for _, k := range []int{-2, 5, math.MinInt16} {
		got, want := make([]outcome, len(x)), make([]outcome, len(x))
		Negate(want, x, y, z, k)
		same.OK(t, NegateKernel(t.Context(), got, x, y, z, k))
		same.Bits(t, got, want)

		x, y, z := widened(x), widened(y), widened(z)
		extremes, wantExtremes := make([][6]int64, len(x)), make([][6]int64, len(x))
		wantLeast, wantMost := Extremes(wantExtremes, x, y, z, k)
		least, most, err := ExtremesKernel(t.Context(), extremes, x, y, z, k)
		same.OK(t, err)
		same.Bits(t, []any{extremes, least, most}, []any{wantExtremes, wantLeast, wantMost})

		unsigned, wantUnsigned := make([][5]uint64, len(x)), make([][5]uint64, len(x))
		Unsigned(wantUnsigned, x, y, z)
		same.OK(t, UnsignedKernel(t.Context(), unsigned, x, y, z))
		same.Bits(t, unsigned, wantUnsigned)
	}
}
