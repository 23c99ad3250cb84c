package launch

// Tiles runs a loop with accumulations. A group takes a tile of runs, and leaves one partial result for it.
func Tiles() {
	startThread()
	for turn := group(0); inOnePass() || tileStart(turn) < rangeHi(); turn += groupCount(0) {
		tile, runs := takeTile(turn), tileLanes()
		if !wholeRuns() {
			runs = min(runs, (rangeHi()-tileStart(tile)+runLength()-1)/runLength())
		}
		r, stopped := runOf(tile), false
		interleave(tileStart(tile))
		scanLower(loopTile(tile), r)
		if wholeRuns() || lane(0) < runs {
			p := newPartial()
			stopped = takeRun(r, p)
			toGroup(ownCell(), p)
			if canFail() {
				setGroupStopped(lane(0), stopped)
			}
		}
		barrier()
		flushTile(tileStart(tile))
		flushWindows(r.stage)
		packLower(tile, r, stopped)
		if joinSquare(tile); partialBytes() > 0 && !joinsSquare() {
			joinTile(tile, runs)
		}
		if inOnePass() { // it has a group for each tile: a loop takes many registers, and PoCL miscompiles a test alone
			return
		}
	}
}

// tileStart is the first iteration of one of the launch's tiles.
func tileStart(tile int) int { return rangeLo() + tile*tileLanes()*runLength() }

// runOf is the thread's part of a tile.
func runOf(tile int) run { return runFrom(tileStart(tile) + lane(0)*runLength()) }

// joinTile combines the results of the runs, which are in group memory.
func joinTile(tile, runs int) {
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
