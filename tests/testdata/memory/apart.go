// Writes that look like those of neighbours, but that conditions or data keep apart.
package apart

import (
	"slices"
	"testing"

	"programs/same"
)

//gokernel:parallel
func Insert(out, x []int, at int) {
	for i, v := range x {
		if i < at {
			out[i] = v
		} else {
			out[i+1] = v
		}
	}
}

//gokernel:parallel
func Spread(out, gaps []int) {
	for i, gap := range gaps {
		out[i+gap] = i
		out[i+gap+1] = -i
	}
}

//gokernel:parallel
func Chosen(out, x, owners []int) {
	for i, v := range x {
		for k := range 3 {
			if owners[k] == i {
				out[k] = v
			}
		}
	}
}

func add(p *int, v int) { *p += v }

//gokernel:reduce
func Split(even, odd, x []int) (sum int) {
	for i, v := range x {
		side := even
		if v%2 == 1 {
			side = odd
		}
		add(&side[i], v)
		sum += v
	}
	return sum
}

func Check(t *testing.T) {
	x := []int{0, 1, 3, 4, 6, 9, 10}
	got := slices.Repeat([]int{5}, 20)
	want := slices.Clone(got)
	same.OK(t, InsertKernel(t.Context(), got, x, 3))
	Insert(want, x, 3)
	same.Bits(t, got, want)

	same.OK(t, SpreadKernel(t.Context(), got, x))
	Spread(want, x)
	same.Bits(t, got, want)

	same.OK(t, ChosenKernel(t.Context(), got, x, []int{4, 0, 4}))
	Chosen(want, x, []int{4, 0, 4})
	same.Bits(t, got, want)

	sum, err := SplitKernel(t.Context(), got[:10], got[10:], x)
	same.OK(t, err)
	same.Bits(t, sum, Split(want[:10], want[10:], x))
	same.Bits(t, got, want)
}
