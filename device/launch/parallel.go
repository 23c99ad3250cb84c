package launch

// Every kernel strides by the size of its launch, so any launch is large
// enough. A thread meets its iterations in the plain loop's order, and so may
// stop at its first failure.

func thread(axis int) int  { return group(axis)*laneCount(axis) + lane(axis) }
func threads(axis int) int { return groupCount(axis) * laneCount(axis) }

// Line runs a single loop.
func Line() {
	startThread()
	for first := rangeLo() + thread(0)*runLength(); first < rangeHi(); first += threads(0) * runLength() {
		if takeRun(first, nil) {
			return
		}
	}
}

// Plane runs a nest of two loops. Neighbouring threads take neighbouring iterations of the inner one.
func Plane() {
	startThread()
	for first := rangeLo() + thread(1)*rangeWalk(); first < rangeHi(); first += threads(1) * rangeWalk() {
		for i, end := first, min(first+rangeWalk(), rangeHi()); i < end; i++ {
			for j := thread(0); j < axisCount(1); j += threads(0) {
				if step(i*axisCount(1)+j, i, j, 0, nil, nil, 0).failed() {
					return
				}
			}
		}
	}
}

// Volume runs a nest of three loops.
func Volume() {
	startThread()
	for first := rangeLo() + thread(2)*rangeWalk(); first < rangeHi(); first += threads(2) * rangeWalk() {
		for i, end := first, min(first+rangeWalk(), rangeHi()); i < end; i++ {
			for j := thread(1); j < axisCount(1); j += threads(1) {
				for k := thread(0); k < axisCount(2); k += threads(0) {
					if step((i*axisCount(1)+j)*axisCount(2)+k, i, j, k, nil, nil, 0).failed() {
						return
					}
				}
			}
		}
	}
}
