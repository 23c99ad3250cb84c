package launch

// A run is the consecutive iterations that a thread takes at once.
type run struct {
	first int
	stage *stage
}

// An outcome says which iteration of a run failed, if one did.
type outcome struct {
	iteration int
	failure
}

func runFrom(first int) run { return run{first, fetch(first)} }

// takeRun leaves in p the result of a run, up to its first failure.
func takeRun(r run, p *partial) (stopped bool) {
	if chained() {
		seed(p)
	}
	o := take(r, 0, p)
	flush(r.first, r.stage)
	return o.failed()
}

// Double takes two halves. It is one node of the balanced tree that fixes the grouping of the terms.
func Double(r run, at int, p *partial) outcome {
	if o := takeHalf(r, at, p); o.status != 0 {
		return o
	}
	at += halfLength()
	if !wholeRuns() && r.first+at >= rangeHi() {
		return outcome{}
	}
	if chained() {
		return takeHalf(r, at, p)
	}
	q := newPartial()
	o := takeHalf(r, at, q)
	join(p, q)
	return o
}

// Sequence takes a run in a loop, which is all that chained terms need.
func Sequence(r run, at int, p *partial) (o outcome) {
	for ; o.status == 0 && at < runLength() && r.first+at < rangeHi(); at++ {
		o = Term(r, at, p)
	}
	return o
}

// Term takes one iteration.
func Term(r run, at int, p *partial) outcome {
	if !chained() {
		seed(p)
	}
	n := r.first + at
	i, j, k := onAxes(n)
	return step(n, i, j, k, p, r.stage, at)
}

// onAxes gives the numbers of iteration n on each axis.
func onAxes(n int) (i, j, k int) {
	i = n
	if axes() == 3 {
		i, k = divide(i, axisCount(2))
	}
	if axes() >= 2 {
		i, j = divide(i, axisCount(1))
	}
	return i, j, k
}

// step runs iteration n, which is number i, j and k on the axes.
func step(n, i, j, k int, p *partial, s *stage, at int) outcome {
	beginIteration(n)
	f := iterate(i, j, k, p, s, at)
	if f.status == 0 {
		endIteration()
	}
	return outcome{n, f}
}

// Earlier takes one partial result that an earlier launch has left.
func Earlier(r run, at int, p *partial) outcome {
	readPartial(r.first+at, p)
	return outcome{}
}

// divide is for operands that are known to be positive, and has no check.
func divide(n, by int) (quotient, remainder int) {
	quotient = int(uint(n) / uint(max(by, 1)))
	return quotient, n - quotient*by
}
