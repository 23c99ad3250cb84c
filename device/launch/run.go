package launch

// A run is the consecutive iterations that a thread takes at once.
type run struct {
	first int
	stage *stage
}

// takeRun leaves in p the result of the run from first, up to its first failure.
func takeRun(first int, p *partial) (stopped bool) {
	r := run{first, fetch(first)}
	if chained() {
		seed(p)
	}
	stopped = take(r, 0, p)
	flush(first, r.stage)
	return stopped
}

// Double takes two halves. It is one node of the balanced tree that fixes the grouping of the terms.
func Double(r run, at int, p *partial) (stopped bool) {
	if takeHalf(r, at, p) {
		return true
	}
	at += halfLength()
	if !wholeRuns() && r.first+at >= rangeHi() {
		return false
	}
	if chained() {
		return takeHalf(r, at, p)
	}
	q := newPartial()
	stopped = takeHalf(r, at, q)
	join(p, q)
	return stopped
}

// Term takes one iteration.
func Term(r run, at int, p *partial) (stopped bool) {
	if !chained() {
		seed(p)
	}
	n := r.first + at
	i, j, k := n, 0, 0
	if axes() == 3 {
		i, k = divide(i, axisCount(2))
	}
	if axes() >= 2 {
		i, j = divide(i, axisCount(1))
	}
	return failed(n, iterate(i, j, k, p, r.stage, at))
}

// Earlier takes one partial result that an earlier launch has left.
func Earlier(r run, at int, p *partial) (stopped bool) {
	copyPartial(p, partialIn(r.first+at))
	return false
}

// divide is for operands that are known to be positive, and has no check.
func divide(n, by int) (quotient, remainder int) {
	quotient = int(uint(n) / uint(max(by, 1)))
	return quotient, n - quotient*by
}
