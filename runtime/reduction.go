package runtime

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/internal/arith"
)

// work is a loop's code for the CPU, and the sum of the partial results so far.
// Its methods hide the type of those results.
type work interface {
	targets() []any
	// hasCPUPath is false for a fused loop.
	hasCPUPath() bool
	// attend says who may interrupt the CPU path, and who watches it.
	attend(attention)
	// spread runs the iterations on several cores.
	spread(ctx context.Context, s schedule, exact bool) (*failure, error)
	// serial runs them in order, so that each sees what the earlier ones accumulated.
	serial(ctx context.Context, s schedule, exact bool) (*failure, error)
	// expectRuns makes room, side by side, for the results of the next runs of iterations, which have one length.
	expectRuns(runs, length int) unsafe.Pointer
	// receive makes the expected runs count, once their results have come from a device. They wait for store to combine them.
	receive()
	// branch returns the work of a part of the loop that starts at an iteration. It combines nothing on the caller's goroutine.
	branch(first int) work
	// advance has a branch run its next blocks on several cores, until ctx is done. It returns the iteration that they have reached.
	advance(ctx context.Context, s schedule, exact bool) (reached int, f *failure, err error)
	// graft receives the results of the branch that starts where those so far end.
	graft(branch work)
	// forget drops the results so far.
	forget()
	// bookmark returns a function that brings them back, so that spread goes on where it has stopped.
	bookmark() (resume func())
	// operands lists the arrays of partial results that store would combine.
	operands() []extent
	// store assigns the accumulators their starting values combined with the results.
	store()
	// recycle gives the memory to a later loop.
	recycle()
}

type reduction[P any] struct {
	Reduction[P]
	attention
	total    tree[P]
	expected []runs[P]
	received []runs[P] // they follow those in total
	room     [2]P      // spares a short loop some allocations

	isBranch bool // its results stay in expected
	reached  int  // the first iteration that the CPU has yet to run

	// The rest is kept for the next loop with this type of result.
	pool           *sync.Pool
	crew           []*worker[P] // by number; nil until one is needed
	vigils         []vigil      // likewise
	seeds, results []P
}

// runs are the results of consecutive runs of iterations.
type runs[P any] struct {
	results []P
	length  int // of each, or anyLength
}

func newReduction[P any](code Reduction[P]) *reduction[P] {
	pool := poolOf[reduction[P]]()
	r := pool.Get().(*reduction[P])
	if r.Reduction = code; r.pool == nil {
		r.pool, r.total.code = pool, &r.Reduction
	}
	r.total.subtrees = r.room[:0]
	return r
}

func (r *reduction[P]) recycle() {
	r.Reduction, r.attention = Reduction[P]{}, attention{}
	r.forget()
	clear(r.room[:])
	r.pool.Put(r)
}

// hire makes room for so many workers.
func (r *reduction[P]) hire(workers int) {
	r.crew = append(r.crew, make([]*worker[P], max(0, workers-len(r.crew)))...)
}

// worker is the one with this number, which must have been hired.
func (r *reduction[P]) worker(number int) *worker[P] {
	if r.crew[number] == nil {
		r.crew[number] = &worker[P]{Block: Block[P]{Worker: number}, leaves: tree[P]{code: &r.Reduction}}
	}
	return r.crew[number]
}

func (r *reduction[P]) targets() []any { return r.Targets }

func (r *reduction[P]) forget() {
	r.total.clear()
	r.meter.rewind()
	r.expected, r.received, r.reached = nil, nil, 0
}

func (r *reduction[P]) bookmark() (resume func()) {
	subtrees, count, reached := slices.Clone(r.total.subtrees), r.total.count, r.reached
	return func() {
		r.total.subtrees, r.total.count, r.reached = subtrees, count, reached
		r.meter.add(reached)
	}
}

func (r *reduction[P]) hasCPUPath() bool { return r.Run != nil }

func (r *reduction[P]) attend(a attention) { r.attention = a }

func (r *reduction[P]) branch(first int) work {
	return &reduction[P]{Reduction: r.Reduction, isBranch: true, reached: first}
}

func (r *reduction[P]) graft(branch work) {
	r.expected = branch.(*reduction[P]).expected
	r.receive()
}

func (r *reduction[P]) operands() []extent {
	size := int64(unsafe.Sizeof(*r.Start))
	all := []extent{{unsafe.Pointer(r.Start), size}, extentOf(r.total.subtrees, reflect.Value.Len)}
	for _, next := range r.received {
		all = append(all, extentOf(next.results, reflect.Value.Len))
	}
	return all
}

func (r *reduction[P]) store() {
	for _, next := range r.received {
		r.total.add(next.results, next.length)
	}
	if r.total.count == 0 {
		return
	}
	r.room = [...]P{*r.Start, r.total.take()}
	r.Pair(r.room[:])
	r.Store(&r.room[0])
}

func (r *reduction[P]) expectRuns(count, length int) unsafe.Pointer {
	results := make([]P, count)
	r.expected = append(r.expected, runs[P]{results, length})
	return unsafe.Pointer(&results[0])
}

func (r *reduction[P]) receive() {
	if !r.isBranch {
		r.received, r.expected = append(r.received, r.expected...), nil
	}
}

// leafBytes keeps a worker's terms, and the seeds that they are copied from, in the first-level cache.
const leafBytes = 4 << 10

func (r *reduction[P]) spread(ctx context.Context, s schedule, exact bool) (*failure, error) {
	if leaf, terms := r.leaves(s, exact); s.iterations <= leaf && s.sequels == nil {
		r.hire(1)
		return r.oneLeaf(s.iterations, terms), nil
	}
	_, f, err := r.advance(ctx, s, exact)
	return f, err
}

// leaves gives the iterations that a worker runs at once, and the terms that it needs for them.
func (r *reduction[P]) leaves(s schedule, exact bool) (leaf, terms int) {
	if exact {
		return s.block, 1
	}
	leaf = min(s.block, floorPowerOfTwo(max(1, leafBytes/max(1, int(unsafe.Sizeof(*r.Start))))))
	return leaf, min(leaf, s.iterations)
}

// oneLeaf runs a loop that is too short to share.
func (r *reduction[P]) oneLeaf(iterations, terms int) *failure {
	w := r.worker(0)
	clear(w.useTerms(terms))
	r.Seed(w.Terms, r.Start)
	f := w.run(r.Run, 0, iterations)
	r.total.push(w.Terms)
	return f
}

func (r *reduction[P]) advance(ctx context.Context, s schedule, exact bool) (int, *failure, error) {
	r.hire(s.workers)
	if r.stop != nil {
		r.vigils = zeroed(r.vigils, s.workers)
	}
	leaf, terms := r.leaves(s, exact)
	r.seeds = zeroed(r.seeds, terms) // copying them is much faster than seeding again
	r.Seed(r.seeds, r.Start)

	r.results = zeroed(r.results, min(arith.CeilDiv(s.iterations-r.reached, s.block), blocksPerRound))
	for r.reached < s.iterations {
		first := r.reached
		round := round{ctx: ctx, blocks: min(arith.CeilDiv(s.iterations-first, s.block), blocksPerRound)}
		counted, f, err := round.run(s.workers, func(number, block int) *failure {
			b := s.stint(first+block*s.block, number)
			return s.sequels.around(b, func() *failure { return r.runBlock(b, leaf, s.repeatable, &r.results[block]) })
		})
		if f == interrupted {
			return first, nil, r.stop.Err()
		}
		if err != nil { // the blocks that were taken are complete
			counted = int(round.next.Load())
		}
		r.addBlocks(r.results[:counted], s.block, exact)
		if r.reached = min(first+counted*s.block, s.iterations); f != nil || err != nil {
			return r.reached, f, err
		}
	}
	return r.reached, nil, nil
}

// runBlock runs a block as leaves of at most so many iterations.
func (r *reduction[P]) runBlock(b stint, leaf int, repeatable bool, result *P) (f *failure) {
	w := r.worker(b.worker)
	w.leaves.clear() // of what a combiner's panic has left
	if r.stop != nil {
		leaf = r.vigils[b.worker].enter(leaf)
		defer r.vigils[b.worker].leave()
	}
	byEights := r.RunEights != nil && repeatable && len(r.seeds) > 1
	for lo := b.lo; lo < b.hi && f == nil; lo += leaf {
		if r.stop != nil && lo > b.lo && r.stop.Err() != nil {
			return interrupted
		}
		end := min(lo+leaf, b.hi)
		if !byEights || !w.runEights(r.RunEights, lo, end, r.seeds) {
			copy(w.useTerms(min(len(r.seeds), end-lo)), r.seeds)
			f = w.run(r.Run, lo, end)
		}
		w.leaves.push(w.Terms)
	}
	*result = w.leaves.take()
	r.meter.add((b.hi - b.lo) * r.weight)
	return f
}

func (r *reduction[P]) addBlocks(results []P, length int, exact bool) {
	if exact {
		length = anyLength
	}
	switch {
	case len(results) == 0:
	case r.isBranch:
		r.expected = append(r.expected, runs[P]{slices.Clone(results), length})
	default:
		r.total.add(results, length)
	}
}

func (r *reduction[P]) serial(ctx context.Context, s schedule, exact bool) (f *failure, err error) {
	leaf := 1
	if exact {
		leaf = s.block
	}
	r.hire(1)
	w := r.worker(0)
	w.useTerms(1)
	running := []P{*r.Start, *r.Start} // what seeds repeat of the plain loop's result, and room for one more term
	for first := 0; first < s.iterations && f == nil; first += s.block {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b := s.stint(first, 0)
		f = s.sequels.around(b, func() (f *failure) {
			for lo := b.lo; lo < b.hi && f == nil; lo += leaf {
				clear(w.Terms)
				r.Seed(w.Terms, &running[0])
				running[0] = w.Terms[0] // a seed has no custom term, which a combiner might change in place
				f = w.run(r.Run, lo, min(lo+leaf, b.hi))
				running[1] = w.Terms[0]
				r.Pair(running)
				r.total.push(w.Terms)
			}
			return f
		})
		r.meter.add(b.hi - b.lo)
	}
	return f, nil
}
