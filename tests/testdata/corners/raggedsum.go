// Reductions at lengths just off every power of two: no element is dropped or counted twice,
// and idle lanes add nothing (a zero would spoil the product, the minimum and the maximum).
package raggedsum // large

import (
	"math"
	"testing"

	"programs/same"
)

type Totals struct {
	Count, Sum      int64
	Least, Greatest int64
	Product         uint32
}

//gokernel:reduce
func Summarize(x []int64) (Totals, float64) {
	var count, sum int64
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	product, quarters := uint32(1), 0.0
	for _, v := range x {
		count++
		sum += v
		least = min(least, v)
		greatest = max(greatest, -v)
		product *= uint32(v) | 1
		quarters += float64(v) / 4
	}
	return Totals{count, sum, least, greatest, product}, quarters
}

func Check(t *testing.T) {
	sizes := []int{1, 2, 3, 5, 7, 100, 1000, 3 * 1024, 99_991, 262_147}
	for _, p := range []int{32, 64, 256, 1024, 4096, 65536} {
		sizes = append(sizes, p-1, p, p+1)
	}
	for _, n := range sizes {
		x := make([]int64, n)
		for i := range x {
			x[i] = int64(50 + i*7919%10007)
		}
		x[n-1] = 3 // Both extremes come from the very last element.
		want, wantQuarters := Summarize(x)
		got, gotQuarters, err := SummarizeKernel(t.Context(), x)
		same.OK(t, err)
		same.Bits(t, got, want)
		same.Near(t, gotQuarters, wantQuarters, 1e-12)
	}
}
