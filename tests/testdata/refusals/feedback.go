// Scans and filters that depend on themselves.
package feedback

//gokernel:reduce
func Operand(sums, x []int) (s int) {
	for i, v := range x {
		s += v * s // refuse: depends on the running value of s
		sums[i] = s
	}
	return s
}

//gokernel:reduce
func Condition(x []int, limit int) (s int) {
	for _, v := range x {
		if room := limit - s; v <= room {
			s += v // refuse: depends on the running value of s
		}
	}
	return s
}

//gokernel:reduce
func Skipped(x []int, limit int) (s int) {
	for _, v := range x { // refuse
		if s > limit { // refuse
			continue
		}
		s += v // refuse
	}
	return s
}

//gokernel:reduce
func Distinct(x []int) (out []int) {
	for _, v := range x {
		if len(out) == 0 || out[len(out)-1] != v { // refuse: uses out while it appends to out
			out = append(out, v)
		}
	}
	return out
}

func halve(p *int) { *p /= 2 }

//gokernel:reduce
func Lent(x []int) (s int) {
	for _, v := range x {
		s += v
		halve(&s) // refuse: s may be changed here
	}
	return s
}
