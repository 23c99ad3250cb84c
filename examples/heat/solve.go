package main

import "math"

const (
	edge        = 1.75   // of the cube, in m
	diffusivity = 1.9e-5 // in m²/s
	timeStep    = 3      // in s
	tolerance   = 1e-6   // on the greatest residual
)

// courant is μ = αΔt/h² for n points a side.
func courant(n int) float64 {
	h := edge / float64(n-1)
	return diffusivity * timeStep / (h * h)
}

// neighbours is the sum of the six points around point i.
func neighbours(u []float64, i, n int) float64 {
	return u[i-1] + u[i+1] + u[i-n] + u[i+n] + u[i-n*n] + u[i+n*n]
}

// Diffuse advances the temperatures u of a cube with n points a side, whose faces
// stay as they are, and returns how many rounds of conjugate gradients that took.
// With U for the sum of the neighbours, each Crank–Nicolson step solves
//
//	(1+3μ)u′ − (μ/2)U′ = (1−3μ)u + (μ/2)U
//
//gokernel:reduce
func Diffuse(u []float64, n, steps int) (rounds int) {
	mu := courant(n)
	// The residual, the direction of search and its image, which are all zero on the faces.
	r, p, q := make([]float64, len(u)), make([]float64, len(u)), make([]float64, len(u))
	for range steps {
		// The first guess for u′ is u.
		rr, worst := 0.0, 0.0
		//gokernel:reduce dims=3
		for z := 1; z < n-1; z++ {
			for y := 1; y < n-1; y++ {
				for x := 1; x < n-1; x++ {
					i := (z*n+y)*n + x
					residual := mu * (neighbours(u, i, n) - 6*u[i])
					r[i], p[i] = residual, residual
					rr += residual * residual
					worst = max(worst, math.Abs(residual))
				}
			}
		}
		for ; worst > tolerance; rounds++ {
			pq := 0.0
			//gokernel:reduce dims=3
			for z := 1; z < n-1; z++ {
				for y := 1; y < n-1; y++ {
					for x := 1; x < n-1; x++ {
						i := (z*n+y)*n + x
						q[i] = (1+3*mu)*p[i] - mu/2*neighbours(p, i, n)
						pq += p[i] * q[i]
					}
				}
			}
			alpha, before := rr/pq, rr
			rr, worst = 0, 0
			//gokernel:reduce
			for i := range r {
				r[i] -= alpha * q[i]
				rr += r[i] * r[i]
				worst = max(worst, math.Abs(r[i]))
			}
			beta := rr / before
			//gokernel:parallel
			for i := range u {
				u[i] += alpha * p[i]
				p[i] = r[i] + beta*p[i]
			}
		}
	}
	return rounds
}
