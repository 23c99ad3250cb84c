package runtime

import (
	"context"
	"sync"
	"unsafe"
)

// work is a loop's code for the CPU, and the sum of the partial results so far.
// Its methods hide the type of those results.
type work interface {
	targets() []any
	// spread runs the iterations on several cores.
	spread(ctx context.Context, s schedule, exact bool) (*failure, error)
	// serial runs them in order, so that each sees what the earlier ones accumulated.
	serial(ctx context.Context, s schedule, exact bool) (*failure, error)
	// expect makes room, side by side, for the results of the parts of the next run of iterations.
	expect(parts int) unsafe.Pointer
	// receive adds the expected runs, once their results have come from a device.
	receive()
	// forget drops the results so far.
	forget()
	// store assigns the accumulators their starting values combined with the results.
	store()
	// recycle gives the memory to a later loop.
	recycle()
}

type reduction[P any] struct {
	Reduction[P]
	total    tree[P]
	expected [][]P
	room     [2]P // spares a short loop some allocations

	// The rest is kept for the next loop with this type of result.
	pool           *sync.Pool
	crew           []*worker[P] // by number; nil until one is needed
	seeds, results []P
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
	r.Reduction = Reduction[P]{}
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
	r.expected = nil
}

func (r *reduction[P]) store() {
	if r.total.count == 0 {
		return
	}
	r.room = [...]P{*r.Start, r.total.take()}
	r.Pair(r.room[:])
	r.Store(&r.room[0])
}

func (r *reduction[P]) expect(parts int) unsafe.Pointer {
	results := make([]P, parts)
	r.expected = append(r.expected, results)
	return unsafe.Pointer(&results[0])
}

func (r *reduction[P]) receive() {
	for _, results := range r.expected {
		r.total.push(results)
	}
	r.expected = nil
}

// leafBytes keeps a worker's terms, and the seeds that they are copied from, in the first-level cache.
const leafBytes = 4 << 10

func (r *reduction[P]) spread(ctx context.Context, s schedule, exact bool) (*failure, error) {
	r.hire(s.workers)
	leaf, terms := s.block, 1
	if !exact {
		leaf = min(leaf, floorPowerOfTwo(max(1, leafBytes/max(1, int(unsafe.Sizeof(*r.Start))))))
		terms = min(leaf, s.iterations)
	}
	if s.iterations <= leaf && s.sequels == nil {
		return r.oneLeaf(s.iterations, terms), nil
	}
	return r.manyLeaves(ctx, s, leaf, terms)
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

// manyLeaves shares out blocks, each of which is run as leaves of so many iterations and terms.
func (r *reduction[P]) manyLeaves(ctx context.Context, s schedule, leaf, terms int) (*failure, error) {
	r.seeds = zeroed(r.seeds, terms) // copying them is much faster than seeding again
	r.Seed(r.seeds, r.Start)
	byEights := r.RunEights != nil && s.repeatable && terms > 1

	r.results = zeroed(r.results, min(ceilDiv(s.iterations, s.block), blocksPerRound))
	for first := 0; first < s.iterations; first += blocksPerRound * s.block {
		round := round{ctx: ctx, blocks: min(ceilDiv(s.iterations-first, s.block), blocksPerRound)}
		counted, f, err := round.run(s.workers, func(number, block int) *failure {
			w, b := r.worker(number), s.stint(first+block*s.block, number)
			w.leaves.clear() // of what a combiner's panic has left
			return s.sequels.around(b, func() (f *failure) {
				for lo := b.lo; lo < b.hi && f == nil; lo += leaf {
					end := min(lo+leaf, b.hi)
					if !byEights || !w.runEights(r.RunEights, lo, end, r.seeds) {
						copy(w.useTerms(min(terms, end-lo)), r.seeds)
						f = w.run(r.Run, lo, end)
					}
					w.leaves.push(w.Terms)
				}
				r.results[block] = w.leaves.take()
				return f
			})
		})
		if err != nil {
			return nil, err
		}
		r.total.push(r.results[:counted])
		if f != nil {
			return f, nil
		}
	}
	return nil, nil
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
	}
	return f, nil
}
