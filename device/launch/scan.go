package launch

// A scan's iterations run once, in Tiles, each from a running state in its stage. Their
// terms are computed before that: in Totals, and again by the group that runs them.

// scanLower is ScanRun for the level below the one at work, if there is one. In Tiles, that is the highest.
func scanLower(tile int, r run)

// addTerms does to s the updates of the iteration at a place in its run.
func addTerms(i, j, k int, s *sum, from *stage, at int) failure

func runningAt(s *stage, at int) *sum
func newSums() *sum // a sum of nothing for each place in a run
func sumAt(sums *sum, at int) *sum
func isShortage(status uint64) bool // of heap or stack

// What a tile stores at a running index waits in windows of group memory, which start where that index does.

func placeWindows(s *stage, beforeTile *sum)
func flushWindows(s *stage)

// Totals leaves the total of each tile's terms, and reports the first iteration that has none.
func Totals() {
	startThread()
	for tile := group(0); tileStart(tile) < rangeHi(); tile += groupCount(0) {
		total := newSum()
		sumTile(loopTile(tile), runOf(tile), newSums(), total).failed()
		if isLastLane() {
			writeTile(loopTile(tile), total)
		}
	}
}

// loopTile counts a tile from the start of the loop instead of the launch.
func loopTile(tile int) int {
	if inOnePass() {
		return tile
	}
	return int(uint(rangeLo())/uint(tileLanes()*runLength())) + tile
}

// sumTile leaves the subtrees of a run's terms in subtrees, and that of its lane in total.
func sumTile(tile int, r run, subtrees, total *sum) (first outcome) {
	scanLower(tile, r)
	for at := 0; at < runLength(); at++ {
		s := sumAt(subtrees, at)
		if n := r.first + at; first.status == 0 && (wholeRuns() || n < rangeHi()) {
			first = takeTerms(n, s, r.stage, at)
		}
		for width := 1; at&width != 0; width *= 2 {
			precede(s, sumAt(subtrees, at-width))
		}
	}
	copySum(total, sumAt(subtrees, runLength()-1))
	sumLanes(total)
	return first
}

func takeTerms(n int, s *sum, from *stage, at int) outcome {
	i, j, k := onAxes(n)
	beginIteration(n)
	f := addTerms(i, j, k, s, from, at)
	if f.status == 0 {
		endIteration()
	}
	return outcome{n, f}
}

// ScanRun gives each iteration of a run its running state, for one level and those below it.
func ScanRun(tile int, r run) {
	before, subtrees := newSum(), newSums()
	readPrefix(tile, before) // first, while the stage's loads are under way
	// The launch ends with the first iteration whose terms fail, and that one is left to fail by itself.
	if o := sumTile(tile, r, subtrees, newSum()); isShortage(o.status) {
		o.failed()
	}
	placeWindows(r.stage, before)
	addLanes(before)
	copySum(runningAt(r.stage, 0), before)
	for at := 1; at < runLength(); at++ {
		s := newSum()
		copySum(s, runningAt(r.stage, at&(at-1)))
		extend(s, sumAt(subtrees, at-1))
		copySum(runningAt(r.stage, at), s)
	}
}
