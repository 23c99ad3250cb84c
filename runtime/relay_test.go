package runtime

import (
	"slices"
	"sync"
	"testing"
	"time"
)

func TestBlocksTakeTurnsUntilOneDrops(t *testing.T) {
	const blocks, last = 16, 11
	for _, pause := range []time.Duration{0, 5 * time.Millisecond} { // the others poll, or sleep
		var r relay
		var order []int
		var group sync.WaitGroup
		r.reset()
		for block := blocks - 1; block >= 0; block-- {
			group.Go(func() {
				if !r.await(block) {
					return
				}
				time.Sleep(pause)
				if order = append(order, block); block == last {
					r.drop(block)
				} else {
					r.pass(block + 1)
				}
			})
		}
		if group.Wait(); len(order) != last+1 || !slices.IsSorted(order) {
			t.Errorf("pausing for %v: the turns were %v", pause, order)
		}
	}
}
