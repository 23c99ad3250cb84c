package runtime

import (
	"math"
	"sync"
)

// A relay lets blocks take turns, in the order of their iterations. A round
// hands blocks out in that order, so each waits only for blocks that have started.
type relay struct {
	mu      sync.Mutex
	changed sync.Cond
	next    int // the first iteration of the block whose turn it is
	dropped int // the same for the first block that will never pass
}

func (r *relay) reset() { r.changed.L, r.next, r.dropped = &r.mu, 0, math.MaxInt }

// await reports, once it is known, whether the block that starts at lo gets its turn.
func (r *relay) await(lo int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.next != lo && lo < r.dropped {
		r.changed.Wait()
	}
	return r.next == lo
}

// pass gives the turn to the block that starts at lo.
func (r *relay) pass(lo int) { r.change(func() { r.next = lo }) }

// drop says that no block after the one that starts at lo gets a turn.
func (r *relay) drop(lo int) { r.change(func() { r.dropped = min(r.dropped, lo) }) }

func (r *relay) change(edit func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit()
	r.changed.Broadcast()
}
