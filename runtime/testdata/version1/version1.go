// Package version1 has generated files in the format plan.Version1. They are never regenerated.
package version1

// Relax has host code that reads and writes its arrays between kernel loops.
//
//gokernel:reduce
func Relax(x, y []int32, steps int) (sum int32) {
	for step := range steps {
		//gokernel:parallel
		for i := range y {
			y[i] = x[i]*3 + 1
		}
		y[step] += y[step+1]
		//gokernel:reduce
		for i := range x {
			x[i] ^= y[i]
			sum += x[i]
		}
	}
	return sum + x[0]
}

// A Link is an element of a list.
type Link struct {
	Next  *Link
	Value int
}

// Push allocates, stores pointers and may panic.
//
//gokernel:parallel
func Push(lists []*Link, divisors []int) {
	for i := range lists {
		lists[i] = &Link{lists[i], 100 / divisors[i]}
	}
}
