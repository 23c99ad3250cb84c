package launch

// Tiles runs a loop with accumulations. A group takes a tile of runs, and leaves one partial result for it.
func Tiles() {
	startThread()
	size := tileLanes() * runLength()
	for tile := group(0); rangeLo()+tile*size < rangeHi(); tile += groupCount(0) {
		start := rangeLo() + tile*size
		runs := tileLanes()
		if !wholeRuns() {
			runs = min(runs, (rangeHi()-start+runLength()-1)/runLength())
		}
		if wholeRuns() || lane(0) < runs {
			p := newPartial()
			stopped := takeRun(start+lane(0)*runLength(), p)
			toGroup(lane(0), p)
			if canFail() {
				setGroupStopped(lane(0), stopped)
			}
		}
		barrier()
		for width := 1; width < tileLanes(); width *= 2 {
			if left := 2 * width * lane(0); left+width < runs {
				joinRuns(left, left+width)
			}
			barrier()
		}
		if lane(0) == 0 {
			p := newPartial()
			fromGroup(0, p)
			writePartial(tile, p)
		}
	}
}

// joinRuns adds one of the group's results to an earlier one, unless a failure lies between them.
func joinRuns(left, right int) {
	if canFail() {
		if groupStopped(left) {
			return
		}
		setGroupStopped(left, groupStopped(right))
	}
	p, q := newPartial(), newPartial()
	fromGroup(left, p)
	fromGroup(right, q)
	join(p, q)
	toGroup(left, p)
}

// join adds q to p. A failure here belongs to no iteration: the host repeats the loop in order.
func join(p, q *partial) { outcome{0, combine(p, q)}.failed() }
