package p

type stats struct {
	n, other int
	next     *stats
}

func (s stats) peek() int { return s.other }

func join(a, b stats) stats { return a }

//gokernel:parallel
func UnderParallel(x, bins []int, s *stats) (sum, last, best int, found bool) {
	for i, v := range x {
		sum += v // want `all iterations accumulate into sum.*use //gokernel:reduce`
		s.n++    // want `accumulate into s.n`
		last = v // want `iterations assign last, which all of them share`
		if v > best {
			best = v // want `accumulate into best`
		}
		if v == 0 {
			found = true // want `accumulate into found`
		}
		if i*v == 0 {
			bins[1]-- // want `accumulate into bins\[1\]`
		}
		bins[v]++
		if v == 7 {
			s.other = i
		}
		if i == len(x)-1 {
			bins[0] += v
		}
	}
	return
}

//gokernel:parallel unchecked
func Unchecked(x []int) (sum, last int) {
	for _, v := range x {
		sum += v
		last = v
	}
	return
}

//gokernel:reduce
func NotAssociative(x []float64, s *stats) (a, b, c, d float64, n int) {
	for _, v := range x {
		a = a*0.5 + v // want `computes a from what the one before left`
		b = v - b     // want `computes b from`
		c /= v        // want `computes c from`
		d += v
		d *= v     // want `d is accumulated in another way on line 53`
		n += n     // want `depends on the running value of n`
		s = s.next // want `computes s from`
	}
	return
}

//gokernel:reduce unchecked
func Capped(x []int) (n int) {
	for range x {
		if n < 10 {
			n++ // want `depends on the running value of n`
		}
	}
	return
}

//gokernel:reduce
func Extremes(x []int) (low, high, at, a, b, c, count int) {
	for i, v := range x {
		if v < low {
			low = v // want `whether an iteration assigns low depends`
		} else if v > high {
			high = v
		}
		if v < x[at] {
			at = i // want `whether an iteration assigns at depends`
		}
		if v < a {
			a = v // want `whether an iteration assigns a depends`
			count++
		}
		if v < b {
			b, c = v, i // want `c goes with the extreme b here, but not everywhere`
		}
		if -v < b {
			b = -v
		}
	}
	return
}

//gokernel:reduce
func Parts(x, out []stats) (s, t, u stats, n int) {
	for i, v := range x {
		s.n += s.peek()
		t.n++
		out[i] = t
		u, n = join(u, v), n+1 // want `shares its statement`
	}
	return
}
