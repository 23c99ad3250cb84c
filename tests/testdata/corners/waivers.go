// What fastmath and unchecked do not waive.
package waivers // in order

import (
	"math"
	"testing"

	"programs/same"
)

//gokernel:parallel fastmath
func Spend(costs, left []float64, n int) {
	for r := range left {
		budget := 1000.0
		for j := range n {
			budget = math.Dim(budget, costs[r*n+j])
		}
		left[r] = budget
	}
}

//gokernel:reduce fastmath
func Count(x []int, rows, n int) (total int) {
	defer func() { _ = recover() }()
	for r := range rows {
		for j := range n {
			total += x[r*n+j]
		}
	}
	return total
}

//gokernel:parallel unchecked
func Reread(x, y []int, p *int) {
	for i := range x {
		if x[i] = 5; i == 0 {
			y[i] = 100 / *p
		}
	}
}

//gokernel:reduce unchecked
func Twice(x []int, p, q *int) {
	for _, v := range x {
		*p += v
		*q++
	}
}

func filled[T any](n int, v T) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = v
	}
	return x
}

func Check(t *testing.T) {
	ctx := t.Context()
	left := make([]float64, 3)
	same.OK(t, SpendKernel(ctx, filled(300, 1.0), left, 100))
	same.Bits(t, left, filled(3, 900.0))

	total, err := CountKernel(ctx, filled(170, 1), 3, 100)
	same.OK(t, err)
	same.Bits(t, total, Count(filled(170, 1), 3, 100))

	x, y := make([]int, 4), make([]int, 4)
	same.OK(t, RereadKernel(ctx, x, y, &x[0]))
	same.Bits(t, y[0], 20)

	var got, want int
	x = filled(same.Sized(30000, 300), 2)
	same.OK(t, TwiceKernel(ctx, x, &got, &got))
	Twice(x, &want, &want)
	same.Bits(t, got, want)
}
