// Between kernel loops the host reaches the array by index, through a helper, a closure, a pointer, an
// interface and a callback that holds an alias. Neither side may ever see a stale copy.
package stale

import (
	"slices"
	"sort"
	"testing"

	"programs/same"
)

func rotate(x []int) {
	first := x[0]
	copy(x, x[1:])
	x[len(x)-1] = first
}

//gokernel:parallel
func Stir(x, y []int, visit func()) (seen []int) {
	middle, bias := &x[len(x)/2], 1
	note := func() {
		seen = append(seen, x[1], y[len(y)-1])
		y[0], bias = -x[2], bias+x[3]%5
	}
	var sorter sort.Interface = sort.IntSlice(y)

	for i := range x {
		x[i] = x[i]*3 + i
	}
	seen = append(seen, x[len(x)-1])
	x[7] = x[8] - 1000
	for i := range y {
		y[i] += x[i] * bias
	}
	rotate(y)
	for i := range x {
		x[i] ^= y[i]
	}
	note()
	for i := range y {
		y[i] = (y[i] + x[i] + bias) % 10_007
	}
	*middle += 12_345
	sort.Sort(sorter)
	for i := range x {
		x[i] -= y[i]
	}
	visit()
	for i := range y {
		y[i] += 2 * x[i]
	}
	return append(seen, *middle)
}

type world struct {
	X, Y, Log []int
}

func (w *world) visit() {
	w.Log = append(w.Log, slices.Max(w.X))
	clear(w.X[4:9])
	w.Y[5]++
}

func Check(t *testing.T) {
	for _, n := range []int{9, 1000, 30_001} {
		got := &world{X: make([]int, n), Y: make([]int, n)}
		for i := range n {
			got.X[i], got.Y[i] = i*i%977, i%31-15
		}
		want := &world{X: slices.Clone(got.X), Y: slices.Clone(got.Y)}
		for round := range 2 {
			seen, err := StirKernel(t.Context(), got.X, got.Y, got.visit)
			same.OK(t, err)
			same.Bits(t, seen, Stir(want.X, want.Y, want.visit))
			same.Bits(t, got, want)
			got.X[n/3], want.X[n/3] = round, round
		}
	}
}
