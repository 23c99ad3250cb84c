package placement

import "cmp"

// This file says when a place that has lost is timed again.

// A retrial waits until it can cost only a small share of the time.
const (
	patience    = 32            // times what it is expected to lose, at first
	maxPatience = 32 * patience // however often it has doubled
)

// isDue reports whether a place has waited long enough. The retrial wakes all cores if it moves to them or from them.
func (r *record) isDue(e, best *estimate, wakes bool) bool {
	loss := max(e.now-best.cost, best.cost/4) + max(e.cost-best.cost, best.cost/4) // data moves for the first run only
	if wakes {
		loss += min(wakingFactor*best.cost, float64(wakingLoss))
	}
	// A place that used to be clearly faster has most likely been disturbed for a
	// moment. It waits only until doing without it has cost as much as the retrial may.
	share := 1.0 / patience
	if e.promise > 0 && loss < float64(harmless) {
		share = max(share, 1-clearly*e.promise/best.cost)
	}
	return min(e.floor, cmp.Or(e.promise, e.floor)) < best.cost && r.idle > loss*min(float64(int(1)<<r.retrials)/share, maxPatience)
}

// retry starts a retrial, in which any shorter time replaces the place's earlier ones.
func (c *class) retry(p Place, e *estimate) {
	const enough = 10 // doublings, to reach maxPatience
	r := &c.places[p]
	r.confirmed, r.retrials = true, min(r.retrials+1, enough)
	if c.owed, c.owedFor = 1, Retrial; e.cost < float64(brief) { // the first run finds caches cold, and a brief loop's second does too
		c.owed++
	}
	r.warm.runs, r.cold.runs = min(r.warm.runs, 2), min(r.cold.runs, 2)
	if p == AllCores {
		c.beaten = 0
	}
}
