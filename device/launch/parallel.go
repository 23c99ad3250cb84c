package launch

// Every kernel strides by the size of its launch, so any launch is large
// enough. After a failure, a thread still owes the iterations that come before it.

func thread(axis int) int  { return group(axis)*laneCount(axis) + lane(axis) }
func threads(axis int) int { return groupCount(axis) * laneCount(axis) }

// skew is how many elements into its row a nest starts.
func skew() int

// firstInRow is the thread's first iteration on a nest's innermost axis. The threads are
// rotated so that in aligned rows each warp touches whole cache lines.
func firstInRow() int {
	k := thread(0) - skew()&(laneCount(0)-1)
	if skew() != 0 && k < 0 {
		k += threads(0)
	}
	return k
}

// Line runs a single loop.
func Line() {
	startThread()
	for first := rangeLo() + thread(0)*runLength(); first < rangeHi(); first += threads(0) * runLength() {
		if takeRun(runFrom(first), nil) {
			return
		}
	}
}

// Plane runs a nest of two loops. Neighbouring threads take neighbouring
// iterations of the inner one, and each walks along the outer one.
func Plane() {
	startThread()
	hi := rangeHi()
	for first := rangeLo() + thread(1)*rangeWalk(); first < hi; first += threads(1) * rangeWalk() {
		for j := firstInRow(); j < axisCount(1); j += threads(0) {
			hi = walk(first, hi, j, 0)
		}
	}
}

// Volume runs a nest of three loops.
func Volume() {
	startThread()
	hi := rangeHi()
	for first := rangeLo() + thread(2)*rangeWalk(); first < hi; first += threads(2) * rangeWalk() {
		for j := thread(1); j < axisCount(1); j += threads(1) {
			for k := firstInRow(); k < axisCount(2); k += threads(0) {
				hi = walk(first, hi, j, k)
			}
		}
	}
}

// walk goes along the outermost axis from first, and returns where the thread's work on that axis now ends.
// What the thread takes later lies further along the inner axes, so it comes after a failure unless its i is less.
func walk(first, hi, j, k int) int {
	for i, end := first, min(first+rangeWalk(), hi); i < end; i++ {
		n := i*axisCount(1) + j
		if axes() == 3 {
			n = n*axisCount(2) + k
		}
		if step(n, i, j, k, nil, nil, 0).failed() {
			return i
		}
	}
	return hi
}
