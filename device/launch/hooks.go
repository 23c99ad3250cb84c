// Package launch is the outer part of every kernel: it shares a loop's
// iterations among threads, combines their partial results, and reports the
// first failure. It runs only on devices.
//
// The compiler starts from one exported function, and binds the functions
// without bodies to the loop that it is compiling.
//
// This package is part of the compiler and is not offered for import.
package launch

// A partial is the accumulators' result for some consecutive iterations.
type partial struct{}

// A stage holds the elements that a run of iterations loads and stores as vectors,
// and for each iteration its running state and what it appends.
type stage struct{}

// A failure is a panic. Its status is a plan.Status, or 0 if there was none.
type failure struct{ status, x, y uint64 }

// The thread's place in the launch, along axis 0, 1 or 2.

func lane(axis int) int
func laneCount(axis int) int
func group(axis int) int
func groupCount(axis int) int
func barrier()

// The launch's parameters.

func rangeLo() int
func rangeHi() int
func rangeWalk() int
func axisCount(axis int) int
func offerStatus(word int, value uint64)

// The kernel's constants.

func axes() int
func tileLanes() int
func runLength() int
func wholeRuns() bool
func canFail() bool
func chained() bool // a partial result may take its terms one after another

// The thread's state, if the kernel has one.

func startThread()
func beginIteration(iteration int)
func endIteration()

// The loop. Iterations are numbered from 0 on each axis, outermost first;
// at is the iteration's place in its run.

func iterate(i, j, k int, p *partial, s *stage, at int) failure
func seed(p *partial)
func combine(p, q *partial) failure
func fetch(first int) *stage
func flush(first int, s *stage)
func flushTile(first int) // stores what flush has left in group memory, if anything

// Places for partial results.

func partialBytes() int
func newPartial() *partial
func toGroup(lane int, p *partial)
func fromGroup(lane int, p *partial)
func groupStopped(lane int) bool
func setGroupStopped(lane int, stopped bool)
func readPartial(k int, p *partial)
func writePartial(tile int, p *partial)

// take does a whole run: it is Term, Earlier or Interleaved, inside as many Doubles as the run needs, or else Sequence.
func take(r run, at int, p *partial) outcome

// Inside a Double, takeHalf does halfLength iterations.

func takeHalf(r run, at int, p *partial) outcome
func halfLength() int
