package runtime

import (
	"sync"
	"testing"
)

// A round here ends only if all its workers are in it at once, so a helper that two callers count on would hang the test.
func TestEveryRoundGetsItsOwnHelpers(t *testing.T) {
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for run := range 300 {
				workers := 2 + run%5
				var arrived sync.WaitGroup
				arrived.Add(workers)
				r := round{ctx: t.Context(), blocks: workers}
				counted, f, err := r.run(workers, func(int, int) *failure {
					arrived.Done()
					arrived.Wait()
					return nil
				})
				if counted != workers || f != nil || err != nil {
					t.Errorf("%d workers: got %d, %v, %v", workers, counted, f, err)
				}
			}
		})
	}
	callers.Wait()
}
