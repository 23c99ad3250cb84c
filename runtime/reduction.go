package runtime

import (
	"context"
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
}

type reduction[P any] struct {
	Reduction[P]
	total    tree[P]
	expected [][]P
	room     [2]P // spares a short loop some allocations
}

func newReduction[P any](code Reduction[P]) *reduction[P] {
	r := &reduction[P]{Reduction: code}
	r.total = tree[P]{code: &r.Reduction, subtrees: r.room[:0]}
	return r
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
	w := r.newWorker(terms)
	w.Terms = w.terms
	r.Seed(w.Terms, r.Start)
	f := w.run(0, iterations)
	r.total.push(w.Terms)
	return f
}

// manyLeaves shares out blocks, each of which is run as leaves of so many iterations and terms.
func (r *reduction[P]) manyLeaves(ctx context.Context, s schedule, leaf, terms int) (*failure, error) {
	seeds := make([]P, terms) // copying them is much faster than seeding again
	r.Seed(seeds, r.Start)
	byEights := r.RunEights != nil && s.repeatable && terms > 1

	results := make([]P, min(ceilDiv(s.iterations, s.block), blocksPerRound))
	for first := 0; first < s.iterations; first += blocksPerRound * s.block {
		round := round{ctx: ctx, blocks: min(ceilDiv(s.iterations-first, s.block), blocksPerRound)}
		counted, f, err := round.run(s.workers, func(number int) func(int) *failure {
			w := r.newWorker(terms)
			w.Worker = number
			return func(block int) *failure {
				b := s.stint(first+block*s.block, number)
				return s.sequels.around(b, func() (f *failure) {
					for lo := b.lo; lo < b.hi && f == nil; lo += leaf {
						end := min(lo+leaf, b.hi)
						if !byEights || !w.runEights(lo, end, seeds) {
							w.Terms = w.terms[:copy(w.terms, seeds[:min(terms, end-lo)])]
							f = w.run(lo, end)
						}
						w.leaves.push(w.Terms)
					}
					results[block] = w.leaves.take()
					return f
				})
			}
		})
		if err != nil {
			return nil, err
		}
		r.total.push(results[:counted])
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
	w := r.newWorker(1)
	w.Terms = w.terms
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
				f = w.run(lo, min(lo+leaf, b.hi))
				running[1] = w.Terms[0]
				r.Pair(running)
				r.total.push(w.Terms)
			}
			return f
		})
	}
	return f, nil
}

// A worker is one goroutine's state. The padding keeps what every iteration
// writes off the cache lines of others.
type worker[P any] struct {
	_ [cacheLine]byte
	Block[P]
	single [1]P
	_      [cacheLine]byte

	code   func(*Block[P])
	terms  []P
	leaves tree[P]
}

const cacheLine = 128

func (r *reduction[P]) newWorker(terms int) *worker[P] {
	w := &worker[P]{code: r.Run, leaves: tree[P]{code: &r.Reduction}}
	w.terms = w.single[:]
	if terms > 1 {
		w.terms = make([]P, terms)
	}
	return w
}

// runEights reports whether it could run the iterations into an eighth as many Terms. After a panic they are to be run again.
func (w *worker[P]) runEights(lo, hi int, seeds []P) bool {
	if (hi-lo)%8 != 0 {
		return false
	}
	w.Lo, w.Hi, w.Terms = lo, hi, w.terms[:copy(w.terms, seeds[:(hi-lo)/8])]
	return !panics(func() { w.leaves.code.RunEights(&w.Block) })
}

// run runs iterations into Terms. After a failure, the terms of those not reached still hold their seeds.
func (w *worker[P]) run(lo, hi int) (f *failure) {
	defer func() {
		if value := recover(); value != nil {
			frame := panickingFrame()
			f = &failure{iteration: w.At, value: value, file: frame.File, line: frame.Line}
		}
	}()
	w.Lo, w.Hi, w.At, w.exit = lo, hi, lo, nil
	if w.code(&w.Block); w.exit != nil {
		return &failure{iteration: w.At, left: true, value: w.exit}
	}
	return nil
}
