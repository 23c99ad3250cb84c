package runtime

import "sync/atomic"

// This file finds goroutines to help with a round. Waking a core takes longer than a light loop's share of
// work does, so one that has finished stays for a moment, in case another loop follows.

// A seat holds nil if it is free, seated while a helper is on it, and then the round that the helper is given.
type seat struct {
	atomic.Pointer[round]
	_ [cacheLine]byte
}

var (
	seats  [64]seat
	seated = new(round)
)

// polls is how often a helper looks for another round: for some tens of microseconds.
const polls = 1 << 16

// summon has so many goroutines help with r.
func summon(r *round, helpers int) {
	for i := 0; i < len(seats) && helpers > 0; i++ {
		if seats[i].Load() == seated && seats[i].CompareAndSwap(seated, r) {
			helpers--
		}
	}
	for range helpers {
		go serve(r)
	}
}

func serve(r *round) {
	for ; r != nil; r = nextRound() {
		r.help()
	}
}

// nextRound is nil if none comes soon.
func nextRound() *round {
	for i := range seats {
		if s := &seats[i]; s.Load() == nil && s.CompareAndSwap(nil, seated) {
			for try := 0; try < polls && s.Load() == seated; try++ {
			}
			if r := s.Swap(nil); r != seated {
				return r
			}
			break
		}
	}
	return nil
}
