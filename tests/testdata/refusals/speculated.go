// Writes in code that a partial result runs more often than the plain loop does.
package speculated

func mark(seen []bool, i int) bool {
	seen[i] = true
	return i < 10
}

//gokernel:reduce
func All(seen []bool) bool {
	ok := true
	for i := range seen {
		ok = ok && mark(seen, i) // refuse: depends on earlier iterations
	}
	return ok
}

//gokernel:reduce
func Least(x []int, seen []bool) (least int, early bool) {
	for i, v := range x {
		if v < least {
			least, early = v, mark(seen, i) // refuse: depends on earlier iterations
		}
	}
	return least, early
}

func bump(n *int) bool {
	*n++
	return false
}

//gokernel:reduce
func Count(out []int) bool {
	ok := true
	for i := range out {
		n := 0
		ok = ok && bump(&n) // refuse: depends on earlier iterations
		out[i] = n
	}
	return ok
}

func twice(yield func(int) bool) { _ = yield(0) && yield(1) }

//gokernel:reduce
func AllYielded(seen []bool) bool {
	ok := true
	for i := range seen {
		for range twice { // refuse: depends on earlier iterations
			ok = ok && mark(seen, i)
		}
	}
	return ok
}
