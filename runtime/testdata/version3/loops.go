// Package version3 has generated files in the format plan.Version3. They are never regenerated.
package version3

// Dot has shortcuts for few terms, and takes many by eights.
//
//gokernel:reduce
func Dot(x, y []float64) (sum float64) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

// Scatter has a trace.
//
//gokernel:parallel
func Scatter(out, x []int, places []int32) {
	for i, at := range places {
		out[at] = x[i]
	}
}

// Transform has kernels with blocks, which take ranges of rows.
//
//gokernel:parallel
func Transform(y, a, x []int64) {
	for i := range y {
		var sum int64
		for j, v := range x {
			sum += a[i*len(x)+j] * v
		}
		y[i] = sum
	}
}

// Prefixes may call a closure.
//
//gokernel:reduce
func Prefixes(out []int, term func(int) int) {
	sum := 0
	for i := range out {
		sum += term(i)
		out[i] = sum
	}
}

// Square is a term that devices have.
func Square(i int) int { return i * i }
