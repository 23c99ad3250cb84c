// Package fusion times neighbouring loops against the single loop that does the same, and reports the ratio as x-single.
package fusion

//go:generate go tool gokernel

// Single is the squared distance between x and y.
//
//gokernel:reduce
func Single(x, y []float32) (sum float32) {
	for i := range x {
		sum += (x[i] - y[i]) * (x[i] - y[i])
	}
	return sum
}

// Split is Single as a map and a sum.
//
//gokernel:reduce
func Split(x, y []float32) float32 {
	gaps := make([]float32, len(x))
	for i := range x {
		gaps[i] = x[i] - y[i]
	}
	var sum float32
	for _, gap := range gaps {
		sum += gap * gap
	}
	return sum
}
