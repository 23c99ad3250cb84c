package runtime

// A Scan is the code for some accumulators that iterations read. R is the running
// state: a struct with a field for each such accumulator of the loop.
type Scan[R any] struct {
	// Start is the state before the loop.
	Start *R
	// Exact says that every grouping of the terms gives the same bits.
	Exact bool
	// Seed sets a zeroed state to the result of no iterations.
	Seed func(r *R)
	// Combine makes r the result of its own iterations followed by those of q.
	Combine func(r, q *R)
	// Store copies the accumulators from r to Start.
	Store func(r *R)
}

// A Cursor is where one worker is in a scan.
type Cursor[R any] struct {
	_ [cacheLine]byte
	// Value is what the running iteration reads and updates.
	Value R
	// Term takes the updates too if the scan is not Exact, and takes them alone while terms are found.
	Term R

	// If the scan is not Exact, each iteration after Lo starts by taking Term up the Ladder, and setting it to Seed.
	Ladder[R]
	Lo   int
	Seed R

	entry  R
	passed bool // the next block has its entry
	_      [cacheLine]byte
}

// A Running is a scan on the CPU path. A worker first finds the total of its block's terms, then waits for the state
// on entry, hands the next block its own, and runs the iterations while their data is still in the cache.
type Running[R any] struct {
	code  Scan[R]
	terms func(*Block[struct{}])
	loop  *sequels
	stage int // its place among the loop's scans

	schedule schedule
	cursors  []Cursor[R]
	relay    relay
	entry    R         // of the block that has the turn
	totals   Ladder[R] // of the blocks before it
}

// AddScan gives the CPU path of a scan. It precedes [Reduce].
func AddScan[R any](l *Loop, code Scan[R]) *Running[R] {
	q := &l.sequels
	s := &Running[R]{code: code, loop: q, stage: len(q.scans)}
	q.all, q.scans = append(q.all, s), append(q.scans, s)
	return s
}

// Terms gives code that only updates the Term of this scan's cursor, and the cursors of scans added
// earlier. It calls Leave where the loop may end. A loop runs on one core if a scan has no such code.
func (s *Running[R]) Terms(run func(*Block[struct{}])) { s.terms = run }

// Cursor is that of a Block's Worker.
func (s *Running[R]) Cursor(worker int) *Cursor[R] { return &s.cursors[worker] }

func (s *Running[R]) hasTerms() bool { return s.terms != nil }

func (s *Running[R]) rewind(b stint) {
	c := &s.cursors[b.worker]
	c.Value, c.Term, c.Lo = c.entry, c.Seed, b.lo
	c.rest(&c.entry, len(c.Rungs))
}

func (s *Running[R]) start(schedule schedule) {
	s.schedule, s.cursors, s.entry = schedule, make([]Cursor[R], schedule.workers), *s.code.Start
	for i := range s.cursors {
		s.code.Seed(&s.cursors[i].Seed)
		if !s.code.Exact {
			s.cursors[i].Ladder = newLadder[R](schedule.block)
		}
	}
	s.totals = newLadder[R](schedule.iterations / schedule.block)
	s.totals.rest(&s.entry, len(s.totals.Rungs))
	s.relay.reset()
}

func (s *Running[R]) enter(b stint) bool {
	c := &s.cursors[b.worker]
	c.passed = false
	found := s.schedule.workers > 1 && b.hi < s.schedule.iterations && s.findTerms(b)
	if !s.relay.await(b.lo) {
		return false
	}
	if c.entry = s.entry; found {
		s.pass(b)
	}
	return true
}

// findTerms reports whether it could. If not, only the iterations themselves can tell whether the loop ends here.
func (s *Running[R]) findTerms(b stint) bool {
	s.loop.rewind(b, s.stage+1)
	w := &worker[struct{}]{Block: Block[struct{}]{Worker: b.worker}}
	return w.run(s.terms, b.lo, b.hi) == nil
}

// pass hands the next block its entry, once the cursor has all the terms of a whole block.
func (s *Running[R]) pass(b stint) {
	c := &s.cursors[b.worker]
	if s.code.Exact {
		s.code.Combine(&s.entry, &c.Term)
	} else {
		level := c.push(s.schedule.block, &c.Term, s.code.Combine)
		s.totals.climb(&s.entry, b.hi/s.schedule.block, &c.Subtrees[level], s.code.Combine)
	}
	c.passed = true
	s.relay.pass(b.hi)
}

func (s *Running[R]) leave(b stint, complete bool) {
	switch c := &s.cursors[b.worker]; {
	case !complete || b.hi == s.schedule.iterations:
		s.relay.drop(b.lo)
	case c.passed:
	case s.code.Exact:
		s.entry = c.Value
		s.relay.pass(b.hi)
	default:
		defer s.dropUnlessPassed(b)
		s.pass(b)
	}
}

// dropUnlessPassed frees the waiting blocks after a combiner's panic.
func (s *Running[R]) dropUnlessPassed(b stint) {
	if !s.cursors[b.worker].passed {
		s.relay.drop(b.lo)
	}
}

// commit finds the final state in a cursor, since a worker takes no block after the last.
func (s *Running[R]) commit(last stint) { s.code.Store(&s.cursors[last.worker].Value) }
