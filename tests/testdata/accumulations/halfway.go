// Panics in the middle of a statement, or right after one in a header. Exactly the assignments made so far count.
package halfway

import (
	"testing"

	"programs/same"
)

//gokernel:reduce
func Filters(x, room []int) (a, b, c []int) {
	for _, v := range x {
		func() {
			defer func() { _ = recover() }()
			pair, small := []int{v, v}, make([]int, len(room))
			a, small[v%8], b = append(a, v), 1, append(b, 10/(v%3))
			pair[0], c = -1, append(c, pair...)
			a, a = append(a, -1), append(a, -2)
		}()
	}
	return a, b, c
}

//gokernel:reduce
func Quotients(x []int) (a, b []int) {
	defer func() { _ = recover() }()
	for _, v := range x {
		a, b = append(a, v), append(b, 10/v)
	}
	return a, b
}

//gokernel:reduce
func Headers(x, out []int, first, second, third int) (s int) {
	defer func() { _ = recover() }()
	for i, v := range x {
		if s += v + 1; 10/(first-i) > 100 {
			continue
		}
		for j := 0; j < 2; j, s = j+1, s+v+1 {
			out[i] += 10 / (2*(second-i) + 1 - j)
		}
		switch s++; 10 / (third - i) {
		case 1:
			out[i] = -s
		}
		var last [1]int
		s, last[i/(len(x)-1)] = s+3, s
		out[i] += last[0]
	}
	return s
}

//gokernel:reduce
func Floats(x []int, out []float64) (s float64, n int) {
	defer func() { _ = recover() }()
	for i, v := range x {
		s, n = s+float64(i), n+10/v
		out[i] = s
	}
	return s, n
}

func Check(t *testing.T) {
	const n = 700
	x := make([]int, n)
	for i := range x {
		x[i] = 1 + i*i%101
	}
	x[600] = 0

	a, b, c, err := FiltersKernel(t.Context(), x, x[:6])
	same.OK(t, err)
	wantA, wantB, wantC := Filters(x, x[:6])
	same.Bits(t, [][]int{a, b, c}, [][]int{wantA, wantB, wantC})

	a, b, err = QuotientsKernel(t.Context(), x)
	same.OK(t, err)
	wantA, wantB = Quotients(x)
	same.Bits(t, [][]int{a, b}, [][]int{wantA, wantB})

	for _, at := range [][3]int{{500, n, n}, {n, 500, n}, {n, n, 500}, {n, n, n}} {
		got, want := make([]int, n), make([]int, n)
		s, err := HeadersKernel(t.Context(), x, got, at[0], at[1], at[2])
		same.OK(t, err)
		wantS := Headers(x, want, at[0], at[1], at[2])
		same.Bits(t, []any{s, got[:500]}, []any{wantS, want[:500]})
	}

	got, want := make([]float64, n), make([]float64, n)
	s, count, err := FloatsKernel(t.Context(), x, got)
	same.OK(t, err)
	wantS, wantCount := Floats(x, want)
	same.Bits(t, []any{s, count, got[:600]}, []any{wantS, wantCount, want[:600]})
}
