package placement

import (
	"math"
	"time"
)

// A series follows the ratio of measured to predicted times.
type series struct {
	ratio float64
	runs  int     // that it rests on
	least float64 // that it has been while they were many; 0 until then
	odd   float64 // the latest ratio, if it was far from the others
}

const (
	leastRatio = 1e-9                  // a coarse clock may say 0
	jitter     = 20 * time.Microsecond // that cold caches may add to any run
	memory     = 10 * time.Millisecond // of runs, over which a ratio is a mean. A core's speed changes faster than that.
)

// value is the time that the series expects, given what the rates say and what is believed without it.
func (s *series) value(basis, prior float64) float64 {
	switch s.runs {
	case 0:
		return prior
	case 1:
		return min(s.ratio*basis, prior)
	}
	return s.ratio * basis
}

// add takes a time that stands for so many runs. It trusts a short time more than a long one, which any
// interruption can cause. It reports whether two in a row have shown that the earlier ones no longer count.
func (s *series) add(took, basis float64, stride int) (changed bool) {
	if s.runs >= 2*settled && (s.least == 0 || s.ratio < s.least) {
		s.least = s.ratio
	}
	ratio, previous := max(took/basis, leastRatio), s.odd
	s.odd, s.runs = 0, s.runs+1
	weight := max(1/float64(s.runs), float64(stride)*took/float64(memory))
	far := max(ratio/s.ratio, s.ratio/ratio) > maxDoubt && math.Abs(took-s.ratio*basis) > float64(jitter)
	switch {
	case s.runs == 1:
		s.ratio = ratio
	case s.runs < settled:
		s.ratio = min(s.ratio, ratio)
	case far && previous != 0 && (previous > s.ratio) == (ratio > s.ratio):
		s.ratio, s.runs = min(previous, ratio), 2
		return true
	case far:
		s.odd = ratio
	case ratio < s.ratio/clearly && s.runs <= 2*settled:
		s.ratio = (s.ratio + ratio) / 2
	case ratio < s.ratio:
		s.ratio -= (s.ratio - ratio) * min(weight, 0.5)
	default:
		s.ratio += min(ratio-s.ratio, s.ratio/2) * min(weight, 0.25)
	}
	return false
}

// limit takes a ratio that is known only to be no less than the true one.
func (s *series) limit(ratio float64) {
	if ratio = max(ratio, leastRatio); s.runs == 0 || ratio < s.ratio {
		s.ratio, s.runs = ratio, min(s.runs, settled-1)
	}
	if s.odd = 0; s.runs < settled {
		s.runs++
	}
}
