// Package ten has ten kernels of different kinds, for timing the generator.
package ten

import "math"

//gokernel:parallel
func Saxpy(a float32, x, y []float32) {
	for i := range x {
		y[i] += a * x[i]
	}
}

//gokernel:reduce
func Dot(x, y []float32) (sum float32) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

//gokernel:reduce
func ArgMin(x []float32) (at int) {
	least := float32(math.Inf(1))
	for i, v := range x {
		if v < least {
			least, at = v, i
		}
	}
	return at
}

//gokernel:reduce
func Histogram(data []byte, bins *[256]int32) {
	for _, b := range data {
		bins[b]++
	}
}

//gokernel:reduce
func Scan(values, prefix []int32) {
	var sum int32
	for i, v := range values {
		sum += v
		prefix[i] = sum
	}
}

//gokernel:reduce
func Filter(values, odd []int32) []int32 {
	for _, v := range values {
		if v&1 == 1 {
			odd = append(odd, v)
		}
	}
	return odd
}

//gokernel:parallel dims=3
func Stencil(u, next []float64, n int) {
	for z := 1; z < n-1; z++ {
		for y := 1; y < n-1; y++ {
			for x := 1; x < n-1; x++ {
				i := (z*n+y)*n + x
				next[i] = 0.4*u[i] + 0.1*(u[i-1]+u[i+1]+u[i-n]+u[i+n]+u[i-n*n]+u[i+n*n])
			}
		}
	}
}

//gokernel:parallel dims=2
func MatMul(a, b, c []float32, n int) {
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

//gokernel:parallel dims=2
func Mandelbrot(out []int32, side int, limit int32) {
	step := 3 / float32(side)
	for y := range side {
		for x := range side {
			cr, ci := float32(x)*step-2, float32(y)*step-1.5
			var zr, zi float32
			var n int32
			for ; n < limit && zr*zr+zi*zi <= 4; n++ {
				zr, zi = zr*zr-zi*zi+cr, 2*zr*zi+ci
			}
			out[y*side+x] = n
		}
	}
}

//gokernel:parallel
func BlackScholes(spot, years, price []float64) {
	for i := range price {
		s, t := 50+100*spot[i], 0.25+4*years[i]
		spread := 0.3 * math.Sqrt(t)
		d1 := (math.Log(s/100) + 0.065*t) / spread
		d2 := d1 - spread
		price[i] = s*0.5*math.Erfc(-d1*(1/math.Sqrt2)) - 100*math.Exp(-0.02*t)*0.5*math.Erfc(-d2*(1/math.Sqrt2))
	}
}
