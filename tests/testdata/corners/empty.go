// Nothing to do is not an error: loops of no iterations, and nil or empty slices beside a loop
// that does run. Accumulators keep their value, and nil stays distinct from empty.
package empty

import (
	"testing"

	"programs/same"
)

//gokernel:reduce
func Tally(n int, extra []int, rows [][]int, out []int) (total, peak int) {
	total, peak = 17, -4
	for i := range n {
		v := i + len(extra)
		for _, e := range extra {
			v += e
		}
		if extra == nil {
			v += 1000
		}
		if i < len(rows) {
			for _, e := range rows[i] {
				v += e
			}
			if rows[i] == nil {
				v = -v
			}
		}
		out[i] = v
		total += v
		peak = max(peak, v)
	}
	return total, peak
}

func Check(t *testing.T) {
	some := []int{3, 4, 5}
	for _, n := range []int{0, 300, -5, 1, 0} {
		for _, extra := range [][]int{nil, {}, some[:0], some[3:], some} {
			for _, rows := range [][][]int{nil, {}, {nil, {}, nil}, {{}, some, nil, some[1:1]}} {
				var got, want []int
				if n > 0 {
					got, want = make([]int, n), make([]int, n)
				}
				wantTotal, wantPeak := Tally(n, extra, rows, want)
				total, peak, err := TallyKernel(t.Context(), n, extra, rows, got)
				same.OK(t, err)
				same.Bits(t, [2]int{total, peak}, [2]int{wantTotal, wantPeak})
				same.Bits(t, got, want)
			}
		}
	}
}
