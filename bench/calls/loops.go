// Package calls has benchmarks of what a call costs besides its kernel: the runtime's own
// time, the CPU path and transfers. Each also times a peer, and reports the ratio as x-peer.
package calls

//go:generate go tool gokernel

// Saxpy adds a multiple of x to y.
//
//gokernel:parallel
func Saxpy(a float32, x, y []float32) {
	for i := range x {
		y[i] += a * x[i]
	}
}

// Clamp lowers the elements of x that exceed a limit. Which ones it writes cannot be foreseen.
//
//gokernel:parallel
func Clamp(x []float32, limit float32) {
	for i := range x {
		if x[i] > limit {
			x[i] = limit
		}
	}
}

// Dot is the inner product of x and y.
//
//gokernel:reduce
func Dot(x, y []float32) (sum float32) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

// Triangle has iterations that take longer the later they come.
//
//gokernel:parallel
func Triangle(out []uint32) {
	for i := range out {
		out[i] = churn(i)
	}
}

func churn(steps int) (h uint32) {
	for k := range steps {
		h = h*31 ^ uint32(k)
	}
	return h
}
