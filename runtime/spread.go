package runtime

import (
	"context"
	"math/bits"
	goruntime "runtime"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/arith"
)

// A schedule says how the CPU shares out a loop's iterations.
type schedule struct {
	iterations int
	block      int // iterations handed out at once: a power of two
	workers    int
	repeatable bool     // iterations may be run twice
	sequels    *sequels // nil unless the loop has scans or filters
}

const (
	blocksPerWorker = 16      // so that uneven iterations even out
	minLightBlock   = 1 << 13 // a few microseconds: less is not worth waking a core for
	maxLightBlock   = 1 << 18 // so that a failure or a cancellation is soon noticed
	maxHeavyBlock   = 1 << 8
	blocksPerRound  = 1 << 12 // bounds the partial results that wait to be combined
)

func newSchedule(iterations int, heavy bool) schedule {
	least, most := minLightBlock, maxLightBlock
	if heavy {
		least, most = 1, maxHeavyBlock
	}
	cores := 1
	if iterations > least {
		cores = goruntime.GOMAXPROCS(0) // which takes the scheduler's lock
	}
	block := floorPowerOfTwo(min(max(iterations/(cores*blocksPerWorker), least), most))
	return schedule{iterations: iterations, block: block, workers: min(cores, arith.CeilDiv(iterations, block))}
}

func floorPowerOfTwo(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

// A round hands out blocks in increasing order until one fails, so that all
// blocks below the lowest that fails are completed.
type round struct {
	ctx    context.Context
	blocks int
	task   func(worker, block int) *failure
	next   atomic.Int64

	// Helpers hold the door while they work, and the caller shuts it for good.
	// So it does not wait for cores that wake after the last block is taken.
	door    sync.RWMutex
	helpers atomic.Int64

	mu          sync.Mutex
	failure     *failure
	failedBlock int
}

// run shares the blocks among workers, which are numbered from 0, the caller. It returns
// how many blocks count: all, or those up to and including the one that failed.
func (r *round) run(workers int, task func(worker, block int) *failure) (int, *failure, error) {
	r.task = task
	summon(r, min(workers, r.blocks)-1)
	func() {
		defer r.shut() // even if an iteration ends this goroutine
		r.work(0)
	}()
	switch {
	case r.failure != nil:
		return r.failedBlock + 1, r.failure, nil
	case r.next.Load() < int64(r.blocks):
		return 0, nil, r.ctx.Err()
	}
	return r.blocks, nil, nil
}

func (r *round) help() {
	if r.door.TryRLock() {
		defer r.door.RUnlock()
		r.work(int(r.helpers.Add(1)))
	}
}

// shut waits for the helpers' last blocks. A light one ends sooner than a sleeping caller would wake.
func (r *round) shut() {
	const tries = 1 << 12 // some tens of microseconds
	for range tries {
		if r.door.TryLock() {
			return
		}
	}
	r.door.Lock()
}

func (r *round) work(worker int) {
	block, unwinding := 0, true
	defer func() {
		if unwinding { // by runtime.Goexit, or by a panic of the combiner
			r.fail(block, &failure{value: recover()})
		}
	}()
	for r.ctx.Err() == nil {
		if block = int(r.next.Add(1) - 1); block >= r.blocks {
			break
		}
		if f := r.task(worker, block); f != nil {
			r.fail(block, f)
		}
	}
	unwinding = false
}

func (r *round) fail(block int, f *failure) {
	r.next.Store(int64(r.blocks))
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure == nil || block < r.failedBlock {
		r.failure, r.failedBlock = f, block
	}
}
