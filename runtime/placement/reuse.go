package placement

import "math"

// A reuse counts the runs on one side that each move of their data has served.
// It forgets all but two, so that two moves in a row outweigh any past.
type reuse struct {
	current, last, before float64
	joined                bool // the current runs came from the other side, where their data may have served many more
}

func (r *reuse) note(moving bool) {
	if moving {
		if r.current == 1 || r.current > 0 && !r.joined || r.current > r.usual() {
			r.last, r.before = r.current, r.last
		}
		r.current, r.joined = 0, false
	}
	r.current++
}

// usual is how many runs the earlier moves have served.
func (r *reuse) usual() float64 {
	switch {
	case r.last == 0:
		return math.Inf(1)
	case r.before == 0:
		return r.last
	}
	return (r.last + r.before) / 2
}

// uses is how many the next is expected to.
func (r *reuse) uses() float64 { return max(r.current, r.usual()) }
