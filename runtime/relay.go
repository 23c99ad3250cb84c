package runtime

import (
	"math"
	"sync"
	"sync/atomic"
)

// A relay lets blocks take turns, in the order of their iterations. A round
// hands blocks out in that order, so each waits only for blocks that have started.
type relay struct {
	next    atomic.Int64 // the first iteration of the block whose turn it is
	dropped atomic.Int64 // the same for the first block that will never pass
	_       [cacheLine]byte

	mu      sync.Mutex
	changed sync.Cond
}

func (r *relay) reset() {
	r.changed.L = &r.mu
	r.next.Store(0)
	r.dropped.Store(math.MaxInt64)
}

// await reports, once it is known, whether the block that starts at lo gets its turn.
// It polls before it sleeps, since every later block would wait for it to wake.
func (r *relay) await(lo int) bool {
	for try := 0; try < polls && r.isPending(lo); try++ {
	}
	if r.isPending(lo) {
		r.mu.Lock()
		defer r.mu.Unlock()
		for r.isPending(lo) {
			r.changed.Wait()
		}
	}
	return r.next.Load() == int64(lo)
}

func (r *relay) isPending(lo int) bool {
	return r.next.Load() != int64(lo) && int64(lo) < r.dropped.Load()
}

// pass gives the turn to the block that starts at lo.
func (r *relay) pass(lo int) {
	r.next.Store(int64(lo))
	r.mu.Lock() // so that nobody is between its last look and its sleep
	defer r.mu.Unlock()
	r.changed.Broadcast()
}

// drop says that no block after the one that starts at lo gets a turn.
func (r *relay) drop(lo int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dropped.Store(min(r.dropped.Load(), int64(lo)))
	r.changed.Broadcast()
}
