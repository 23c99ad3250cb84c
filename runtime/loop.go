package runtime

// A Loop collects what a stub says about one execution of a kernel loop.
type Loop struct {
	axes     []axis
	captured []any
	filters  []any // point to the slices that it appends to
	exit     any   // points to the stub's record of how the loop was left; nil if it needs none
	work     work
	inOrder  string // why the iterations cannot be spread, if they cannot

	histograms []Histogram
	sequels    sequels
}

// Bind names the variables that the plan's CapturedAddr inputs count, by pointers to them.
func (l *Loop) Bind(variables ...any) { l.captured = append(l.captured[:0], variables...) }

// Exit names, by a pointer to it, the variable that gets the record of the
// first iteration that leaves the loop. If none does, it is not assigned.
func (l *Loop) Exit(record any) { l.exit = record }

// Finally has set called when the loop ends, with the iteration that the axis
// last added has reached: its count, or the one that panicked or left. It is not called
// if an outer axis has no iterations. A loop that uses it keeps Block.At current.
func (l *Loop) Finally(set func(k int)) { l.axes[len(l.axes)-1].finally = set }

// A Block is consecutive iterations that one goroutine runs in order. The
// iterations of a nest are numbered as the plain loops reach them.
type Block[P any] struct {
	Lo, Hi int
	At     int // the iteration that is running
	Worker int // differs between blocks that run at the same time, and counts from 0

	// Terms are seeded partial results. Iteration k accumulates into Terms[k-Lo],
	// or into Terms[0] if the loop's plan is Exact.
	Terms []P

	exit any
}

// Leave says that iteration k ends the loop, with a pointer to its record. The block must return at once.
func (b *Block[P]) Leave(k int, record any) { b.At, b.exit = k, record }

// Parallel gives the CPU path of a loop without accumulations.
func (l *Loop) Parallel(run func(*Block[struct{}])) {
	type nothing = struct{}
	Reduce(l, Reduction[nothing]{
		Start: &nothing{},
		Seed:  func([]nothing, *nothing) {},
		Run:   run,
		Pair:  func([]nothing) {},
		Store: func(*nothing) {},
	})
}

// A Reduction is the CPU path of a loop with accumulations. P is a partial
// result: a struct with a field for each accumulator.
type Reduction[P any] struct {
	// Targets are pointers to the accumulators.
	Targets []any
	// Start is their values before the loop, as the result of iterations that came earlier.
	Start *P
	// Seed sets the zeroed terms to the result of no iterations that follow
	// from: an operator's identity, or from's own value where repeating that is harmless.
	Seed func(terms []P, from *P)
	// Run runs iterations.
	Run func(*Block[P])
	// Pair sets terms[k] to terms[2k] combined with terms[2k+1], for each k < len(terms)/2.
	Pair func(terms []P)
	// Eight, if it is set, does three rounds of Pair in one pass, which is several times faster for a
	// cheap operator: it sets terms[k] to the balanced tree of terms[8k:8k+8], for each k < len(terms)/8.
	Eight func(terms []P)
	// RunEights, if it is set, is Run and Eight in one pass. It has a seeded term for
	// every eight iterations, and does not say which of them panics.
	RunEights func(*Block[P])
	// Store assigns a result to the accumulators.
	Store func(*P)
}

// Reduce gives the CPU path of a loop with accumulations.
func Reduce[P any](l *Loop, r Reduction[P]) { l.work = newReduction(r) }
