// Recursion in the shapes that an explicit stack must get right: calls in loops, a
// cycle with two ways in, one cycle inside another, variables that callees write,
// and a depth that outgrows the first stack.
package recursion

import (
	"testing"

	"programs/same"
)

// queens calls itself from a loop that it can also go round without a call.
func queens(columns *[8]int8, row, n int) (ways int) {
	if row == n {
		return 1
	}
next:
	for c := range n {
		for r, taken := range columns[:row] {
			if d := int(taken) - c; d == 0 || d == row-r || d == r-row {
				continue next
			}
		}
		columns[row] = int8(c)
		ways += queens(columns, row+1, n)
	}
	return ways
}

func female(n int) int {
	if n == 0 {
		return 1
	}
	return n - int(male(int32(female(n-1)), 1))
}

func male(n int32, scale float32) float32 {
	if n == 0 {
		return 0
	}
	return scale * float32(int(n)-female(int(male(n-1, 1))))
}

// weigh gives each call an array of its own, which the next one fills.
func weigh(depth int, parent *[3]int) {
	var own [3]int
	if depth > 0 {
		weigh(depth-1, &own)
		own[depth%3] += female(depth)
		weigh(depth-2, &own)
	}
	parent[max(depth, 0)%3] += own[0] + 2*own[1] + 3*own[2] + 1
}

func chain(n int, x float64) float64 {
	if n == 0 {
		return x
	}
	return chain(n-1, x+1)*0.5 + x
}

func gcd(a, b int) int {
	if b == 0 {
		return a
	}
	return gcd(b, a%b)
}

type Row struct {
	Queens, Female, GCD int
	Male                float32
	Weights             [3]int
	Chain               float64
}

//gokernel:parallel
func Rows(n int) []Row {
	rows := make([]Row, n)
	for i := range rows {
		var columns [8]int8
		var weights [3]int
		weigh(i%7, &weights)
		rows[i] = Row{queens(&columns, 0, i%7), female(i % 11), gcd(i*i+7, 360), male(int32(i%9), 0.25), weights, chain(i/38*12_000+i, 1)}
	}
	return rows
}

func Check(t *testing.T) {
	got, err := RowsKernel(t.Context(), 40)
	same.OK(t, err)
	same.Bits(t, got, Rows(40))
}
