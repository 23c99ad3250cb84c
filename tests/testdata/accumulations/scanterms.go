// Scans whose terms a device must compute apart from the rest of the iteration.
package scanterms

import (
	"slices"
	"strconv"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Reloaded(x, y, z []int32) (s int32) {
	for i := range x {
		if x[i] < 0 {
			x[i] = -x[i] / 2
		}
		y[i] = s
		z[i] = 1
		s += x[i]
	}
	return s
}

//gokernel:reduce
func Rows(a []int, width int) (s int) {
	for i := range len(a) / width {
		for j := range width {
			s += a[i*width+j]
			a[i*width+j] = s
		}
	}
	return s
}

type Item struct {
	Value, Offset int
	Label         string
}

func depth(n int) int {
	if n < 2 {
		return 0
	}
	return 1 + max(depth(n/2), depth(n/5))
}

//gokernel:reduce
func Scratch(items []*Item) (n int) {
	for _, it := range items {
		it.Offset, it.Label = n, strconv.Itoa(n)
		var seen [10]int
		digits := make([]int, 0, it.Value%3)
		for v := it.Value; v > 0; v /= 10 {
			digits = append(digits, v%10)
		}
		for _, d := range digits {
			seen[d]++
		}
		n += seen[it.Value%10] + depth(it.Value%50)
	}
	return n
}

//gokernel:reduce
func Drawdown(moves []int64, lows []int) (worst int64, n int) {
	var equity, peak int64
	for i, d := range moves {
		equity += d
		peak = max(peak, equity)
		worst = max(worst, peak-equity)
		if peak-equity > 40 {
			lows[n] = i
			n++
		}
	}
	return worst, n
}

func Check(t *testing.T) {
	sizes := []int{1, 17, 4096, 9001}
	if testing.Short() {
		sizes = []int{600}
	}
	for _, n := range sizes {
		x, moves, a := make([]int32, n), make([]int64, n), make([]int, 3*n)
		var items, wantItems []*Item
		for i := range n {
			x[i], moves[i] = int32((i*i+i/7)%199-90), int64((i*i+i/3)%41-20)
			a[3*i], a[3*i+2] = i, -7
			items, wantItems = append(items, &Item{Value: i * 37}), append(wantItems, &Item{Value: i * 37})
		}
		got, want := [][]int32{x, make([]int32, n), make([]int32, n)}, [][]int32{slices.Clone(x), make([]int32, n), make([]int32, n)}
		s, err := ReloadedKernel(t.Context(), got[0], got[1], got[2])
		same.OK(t, err)
		same.Bits(t, []any{s, got}, []any{Reloaded(want[0], want[1], want[2]), want})

		wantA := slices.Clone(a)
		total, err := RowsKernel(t.Context(), a, 3)
		same.OK(t, err)
		same.Bits(t, []any{total, a}, []any{Rows(wantA, 3), wantA})

		total, err = ScratchKernel(t.Context(), items)
		same.OK(t, err)
		same.Bits(t, []any{total, items}, []any{Scratch(wantItems), wantItems})

		lows, wantLows := make([]int, n), make([]int, n)
		worst, count, err := DrawdownKernel(t.Context(), moves, lows)
		same.OK(t, err)
		wantWorst, wantCount := Drawdown(moves, wantLows)
		same.Bits(t, []any{worst, count, lows}, []any{wantWorst, wantCount, wantLows})
	}
}
