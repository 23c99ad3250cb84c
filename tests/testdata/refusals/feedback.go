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
	for _, v := range x {
		if s > limit {
			continue
		}
		s += v // refuse: running value of its own accumulator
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

//gokernel:reduce
func Mutual(x []int) (a, b int) {
	for _, v := range x {
		a += b + v
		b += a // refuse: running value of its own accumulator
	}
	return a, b
}

//gokernel:reduce
func Reloaded(sums, x []int) (s int) {
	for i, v := range x {
		sums[i] = s
		s += sums[i] + v // refuse: running value of its own accumulator
	}
	return s
}

//gokernel:reduce
func Wrapped(words []string) (text string) {
	for _, w := range words {
		text = "(" + text + w // refuse: joins strings to both ends of text
	}
	return text
}
