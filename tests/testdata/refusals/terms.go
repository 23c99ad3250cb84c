// Scans whose terms cannot be computed before their iterations run.
package terms

import "sync/atomic"

//gokernel:reduce
func ByWayOfMemory(x []int) (s int) {
	for i := range x {
		if x[i] > 0 {
			x[i] = s
		}
		s += x[i] // refuse: the running value of its own accumulator
	}
	return s
}

//gokernel:reduce
func ByWayOfAnother(x []int) (a, b int) {
	for i, v := range x {
		even, odd := a%2 == 0, b%2 == 1
		if odd {
			a += v
		}
		if even {
			b += i // refuse: the running value of its own accumulator
		}
	}
	return a, b
}

//gokernel:reduce
func Ticket(x []int64, next *atomic.Int64) (s int64) {
	for i := range x {
		s += next.Add(1) // refuse: code that has other effects
		x[i] = s
	}
	return s
}

//gokernel:reduce
func Reread(a, sums []int, width int) (s int) {
	for i := range sums {
		for j := range width {
			a[i*width+j] *= 2
		}
		s += a[i*width] // refuse: keep the value in a variable
		sums[i] = s
	}
	return s
}

//gokernel:reduce
func IdleCursor(dst []*int, x []int) (n int) {
	for _, v := range x {
		*dst[n] = v // refuse: may be the same in several iterations
		if v > 0 {
			n++
		}
	}
	return n
}
