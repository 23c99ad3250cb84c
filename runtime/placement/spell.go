package placement

import "time"

// A spell is some runs in a row on all cores. Those wake one after another, and their caches
// fill as they do, so a short loop takes several times as long at first as it will later.
type spell struct {
	runs int
	fall float64 // from the time of its second run to the shortest since
	best float64 // that shortest time
	calm bool    // its last run took what was expected
}

// As measured on 16 cores, the kth run loses at most a kth of what the first may.
const (
	wakingFactor = 6                      // times the final time
	wakingLoss   = 400 * time.Microsecond // and no more than this
	trend        = 6                      // runs that show how fast the times fall
	awake        = 32                     // runs, after which none loses
)

// least is what a time may still fall to if the spell goes on.
func (s *spell) least(took float64) float64 {
	if s.runs >= awake {
		return took
	}
	k := float64(max(s.runs, 1))
	loss := min(took-took/(1+wakingFactor/k), float64(wakingLoss)/k)
	if s.runs >= trend {
		const margin = 2
		loss = min(loss, margin*s.fall*2/(k-2)) // what is left of a loss that has fallen so far
	}
	return took - loss
}

// add counts a run, and reports whether its time says much of later ones. One that is far longer than expected may follow
// a pause in which the cores fell asleep, and so starts a new spell. It does so only after one that was as
// expected, or else a program that always pauses would never have its times believed.
func (s *spell) add(took, expected float64) (telling bool) {
	if s.runs >= trend && s.calm && took > 2*expected {
		*s = spell{}
	}
	s.calm = took < clearly*expected
	if s.runs++; s.runs <= 2 {
		s.best = took
	} else if took < s.best {
		s.fall, s.best = s.fall+s.best-took, took
	}
	return s.least(took) > 0.9*took
}
