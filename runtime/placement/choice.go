package placement

// This file picks a place from the estimates of a class.

// clearly is a factor between times that noise seldom explains.
const clearly = 1.25

// choose picks the place with the best hope. Hopes fade with each run, so in the end that is the one with the least cost.
func (c *class) choose(all *[Places]estimate) (Place, Reason) {
	if c.owed > 0 && all[c.last].exists() {
		c.owed--
		return c.last, c.owedFor
	}
	c.owed = 0
	cheapest := least(all, func(e *estimate) float64 { return e.cost })
	best := &all[cheapest]
	if c.lingers(&all[c.last], best) {
		return c.last, Measured
	}
	if p := c.hopeful(all, best); p != cheapest {
		return p, Trial
	}
	// This comes after the other trials, which would break the spell.
	if cheapest != AllCores && best.isSure() && c.mayWakeToWin(&all[AllCores], best.cost) {
		if c.spell.runs == 0 {
			c.owed, c.owedFor = 1, Trial
		}
		return AllCores, Trial
	}
	c.places[cheapest].retrials = 0
	for p := range Places {
		if p != cheapest && all[p].exists() && c.places[p].isDue(&all[p], best, p == AllCores || cheapest == AllCores) {
			c.retry(p, &all[p])
			return p, Retrial
		}
	}
	return cheapest, reasonFor(cheapest, all)
}

func least(all *[Places]estimate, of func(*estimate) float64) Place {
	found := AllCores
	for p := range Places {
		if all[p].exists() && of(&all[p]) < of(&all[found]) {
			found = p
		}
	}
	return found
}

// hopeful is the place to try. The runs of a brief trial follow each other, since one after a change of place is slow.
func (c *class) hopeful(all *[Places]estimate, best *estimate) Place {
	if last := &all[c.last]; c.runs > 0 && last.exists() && last.cost < float64(brief) && last.hope < best.cost {
		return c.last
	}
	return least(all, func(e *estimate) float64 { return e.hope })
}

// lingers reports whether to stay in a place that has become slower than another. That mostly
// passes, so it is borne until it has cost as much as going there and back may.
func (c *class) lingers(last, best *estimate) bool {
	if last != best && 0 < last.once && last.once < best.cost {
		if c.lingered += float64(c.stride) * (last.cost - best.cost); c.lingered < float64(wakingLoss) {
			return true
		}
	}
	c.lingered = 0
	return false
}

// mayWakeToWin reports whether all cores are worth a longer spell. Once they have lost, they
// get another only against a clearly slower rival, since each starts from the beginning.
func (c *class) mayWakeToWin(cores *estimate, rival float64) bool {
	share := rival / cores.cost
	may := (c.spell.runs > 0 || share > clearly*c.beaten) && c.spell.least(cores.cost-cores.besides)+cores.besides < rival
	if may || c.spell.runs > 1 {
		c.beaten = max(c.beaten, share)
	}
	return may
}

func reasonFor(p Place, all *[Places]estimate) Reason {
	best, device, host := &all[p], &all[Device], &all[AllCores]
	switch {
	case p == Device && best.now > host.now:
		return Amortised
	case p == Device && host.now-host.move < best.cost:
		return Resident
	case p != Device && device.exists() && device.moving && device.now-device.move < best.cost:
		return Transfers
	case best.timed:
		return Measured
	}
	return Predicted
}
