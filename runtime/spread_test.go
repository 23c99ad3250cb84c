package runtime

import (
	goruntime "runtime"
	"slices"
	"testing"
)

// The counts are plain variables, so the race detector sees a shared number, or a helper that outstays the round.
func TestRoundRunsEachBlockOnce(t *testing.T) {
	for run := range 2000 {
		blocks, workers := 1+run%37, 1+run%9
		byBlock, byWorker := make([]int, blocks), make([]int, workers)
		r := round{ctx: t.Context(), blocks: blocks}
		counted, f, err := r.run(workers, func(worker, block int) *failure {
			byBlock[block]++
			byWorker[worker]++
			goruntime.Gosched()
			return nil
		})
		total := 0
		for _, n := range byWorker {
			total += n
		}
		if counted != blocks || f != nil || err != nil || total != blocks || !slices.Equal(byBlock, slices.Repeat([]int{1}, blocks)) {
			t.Fatalf("%d workers: got %d, %v, %v; runs by block %v, by worker %v", workers, counted, f, err, byBlock, byWorker)
		}
	}
}
