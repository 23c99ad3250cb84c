package launch

// Scans and filters need, at each place in a sequence, the sum of all that comes before it.
// At every scale (the iterations of a run, the runs of a tile, the tiles of a loop) place k
// holds the largest subtree that ends there. The sum before k then takes one subtree for
// each bit of k, largest first, which is the grouping that all devices and the CPU agree on.

// A sum is a running state, of which one level counts, or a number of a filter's elements.
type sum struct{}

func newSum() *sum // the sum of nothing
func copySum(dst, src *sum)
func addSum(s, later *sum) failure
func readLane(lane int, s *sum)
func writeLane(lane int, s *sum)
func readTile(tile int, s *sum)
func writeTile(tile int, s *sum)
func readPrefix(tile int, s *sum)
func writePrefix(tile int, s *sum)
func startSum(s *sum) // what comes before the first tile
func highestBit(n int) int

// extend adds to s what follows it. As in join, a failure belongs to no iteration.
func extend(s, later *sum) { outcome{0, addSum(s, later)}.failed() }

// precede adds to s what comes before it.
func precede(s, earlier *sum) {
	both := newSum()
	copySum(both, earlier)
	extend(both, s)
	copySum(s, both)
}

func ownLane() uint32  { return uint32(lane(0)) }
func isLastLane() bool { return lane(0) == tileLanes()-1 }

// sumLanes takes a sum from each thread of the group, and makes it the subtree
// of that lane, in s and in group memory. The last lane's is the total.
func sumLanes(s *sum) {
	writeLane(lane(0), s)
	for width := uint32(1); width < uint32(tileLanes()); width *= 2 {
		barrier()
		if ^ownLane()&(2*width-1) == 0 {
			left := newSum()
			readLane(int(ownLane()-width), left)
			precede(s, left)
			writeLane(lane(0), s)
		}
	}
	barrier()
}

// addLanes extends s by the lanes before the thread's own. It does not
// name their number, since unrolling would take a register for each address.
func addLanes(s *sum) {
	for width := uint32(laneCount(0)) / 2; width > 0; width /= 2 {
		if ownLane()&width != 0 {
			subtree := newSum()
			readLane(int(ownLane()&-width-1), subtree)
			extend(s, subtree)
		}
	}
}

// Subtrees does for tiles what sumLanes does for lanes, as plan.Sweeps describes.
func Subtrees() {
	startThread()
	width := rangeWalk()
	for first := group(0) * tileLanes(); first*width < rangeHi(); first += groupCount(0) * tileLanes() {
		from := (first + lane(0)) * width
		last := min(from+width, rangeHi()) - 1
		s := newSum()
		if from < rangeHi() {
			readTile(last, s)
		}
		sumLanes(s)
		if last < rangeHi()-1 || isLastLane() {
			writeTile(last, s)
		}
	}
}

// Prefixes does for tiles what addLanes does for lanes.
func Prefixes() {
	startThread()
	for tile := thread(0); tile < rangeHi(); tile += threads(0) {
		s := newSum()
		startSum(s)
		for done := 0; done < tile; {
			done += highestBit(tile - done)
			subtree := newSum()
			readTile(done-1, subtree)
			extend(s, subtree)
		}
		writePrefix(tile, s)
	}
}
