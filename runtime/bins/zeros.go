package bins

// Zeros holds back the terms of if v > hi[k] { hi[k] = v } that are zero. All other
// floats may come in any order, but of 0 and -0 the earlier stays, or under >= the later.
type Zeros[K comparable, T any] struct {
	laterWins bool
	join      func(bin K, term T)
	shares    []map[K]zero[T] // by worker
}

type zero[T any] struct {
	block int // the first iteration of the block that it comes from
	term  T
}

// NewZeros takes the Join of a Histogram or a Tally.
func NewZeros[K comparable, T any](join func(bin K, term T), laterWins bool) *Zeros[K, T] {
	return &Zeros[K, T]{laterWins: laterWins, join: join}
}

// Start readies z for a run.
func (z *Zeros[K, T]) Start(run *Run) { z.shares = make([]map[K]zero[T], run.Workers) }

// Add takes a term from the block that starts at an iteration.
func (z *Zeros[K, T]) Add(worker, block int, bin K, term T) {
	if z.shares[worker] == nil {
		z.shares[worker] = map[K]zero[T]{}
	}
	z.keep(z.shares[worker], bin, zero[T]{block, term})
}

// keep puts next among the winners if it beats the one that its bin has.
func (z *Zeros[K, T]) keep(winners map[K]zero[T], bin K, next zero[T]) {
	if held, ok := winners[bin]; !ok || (next.block >= held.block) == z.laterWins {
		winners[bin] = next
	}
}

// Merge joins to each bin the zero that wins.
func (z *Zeros[K, T]) Merge() {
	winners := map[K]zero[T]{}
	for _, share := range z.shares {
		for bin, next := range share {
			z.keep(winners, bin, next)
		}
	}
	for bin, winner := range winners {
		z.join(bin, winner.term)
	}
	z.shares = nil
}
