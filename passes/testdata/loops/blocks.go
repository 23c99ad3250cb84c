package loops

import "math"

//gokernel:parallel dims=2
func Multiply(a, b, c []float32, n int) {
	for i := range n {
		for j := range n {
			var sum float32
			for k := range n {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

//gokernel:parallel dims=2 fastmath
func MultiplyRows(a, b, c []float32, m, n, depth int) {
	for i := range m {
		for j := range n {
			c[i*n+j] = inner(a[i*depth:(i+1)*depth], b[j*depth:][:depth])
		}
	}
}

func inner(x, y []float32) (sum float32) {
	for k, v := range x {
		sum += v * y[k]
	}
	return sum
}

//gokernel:parallel dims=2
func MinPlusInPlace(a, b, c []float64, n int) {
	for i := 0; i < n; i++ {
		for j := 0; j < n; j++ {
			c[i*n+j] = math.Inf(1)
			for k := 0; k < n; k++ {
				c[i*n+j] = min(c[i*n+j], a[i*n+k]+b[k*n+j])
			}
		}
	}
}

type charge struct{ x, y, q float32 }

//gokernel:parallel fastmath
func Potentials(charges []charge, out []float32) {
	for i, me := range charges {
		var sum float32
		for _, o := range charges {
			dx, dy := o.x-me.x, o.y-me.y
			sum += o.q * (1 / float32(math.Sqrt(float64(dx*dx+dy*dy+1))))
		}
		out[i] = sum
	}
}

//gokernel:parallel
func Apply(a, x, y []float32) {
	for i := range y {
		row := a[i*len(x):][:len(x)]
		var sum float32
		for j := range row {
			sum += row[j] * x[j]
		}
		y[i] = sum
	}
}

//gokernel:parallel dims=2
func Triangle(a, b, c []float32, n int) {
	for i := range n {
		for j := range n {
			if j <= i {
				c[i*n+j] = inner(a[i*n:][:n], b[j*n:][:n])
			}
		}
	}
}

//gokernel:parallel
func Prefixes(x, y []float32) {
	for i := range y {
		y[i] = inner(x[:i], x)
	}
}

// Sparing may not have all of b.
//
//gokernel:parallel dims=2
func Sparing(a, b, c []float32, n int) {
	for i := range n {
		for j := range n {
			var sum float32
			for k := range n {
				if v := a[i*n+k]; v != 0 {
					sum += v * b[k*n+j]
				}
			}
			c[i*n+j] = sum
		}
	}
}

// RowsInPlace may add to an element of the row that it reads.
//
//gokernel:parallel
func RowsInPlace(a, y []float32, n int) {
	for i := range n {
		for k := range n {
			y[i*n] += a[i*n+k]
		}
	}
}

// TwoSums may have two names for one sum.
//
//gokernel:parallel
func TwoSums(x, y, z []float32) {
	for i := range y {
		for _, v := range x {
			y[i] += v
			z[i] *= v
		}
	}
}

//gokernel:parallel
func Repulsions(charges []charge, out []float32) {
	for i := range charges {
		var sum float32
		for j := range charges {
			if j == i {
				continue
			}
			sum += charges[j].q / (charges[j].x - charges[i].x)
		}
		out[i] = sum
	}
}
