package placement

// A class is the executions of a loop whose sizes are within a factor of two.
type class struct {
	places  [Places]record
	reuse   [sides]reuse
	runs    int
	last    Place   // of the latest run
	owed    int     // further runs there, to finish a trial or a retrial
	owedFor Reason  // which of the two
	usual   float64 // the mean of the latest times, however long some were

	stride   int     // the runs that the latest decision stands for
	lingered float64 // the time lost since the latest place was last the fastest
	spell    spell   // that is going on
	beaten   float64 // the cost that all cores have lost to since their last retrial, as a share of their own
}

// A record is a class's experience of one place.
type record struct {
	warm, cold series  // of the runs that found most of their data there, and of the others
	idle       float64 // the time spent elsewhere since the last
	confirmed  bool    // by a retrial
	retrials   int     // since it last won
}

// allowsOneCore keeps a loop that data may make long from the one place where that is sure to hurt.
func (c *class) allowsOneCore(s *Situation) bool {
	return !s.Fused && (!s.Guessed || c.usual > 0 && c.usual < float64(brief))
}

// note counts a run that is about to start, and those that have followed the last by habit.
func (c *class) note(chosen Place, skipped int, upset bool, all *[Places]estimate) {
	runs := 1 + skipped
	c.reuse[c.last.side()].current += float64(skipped)
	for p := range c.places {
		c.places[p].idle += float64(runs) * all[chosen].cost
	}
	if chosen != AllCores {
		c.spell = spell{}
	}
	c.places[chosen].idle = 0
	if r := &c.reuse[chosen.side()]; c.runs > 0 && c.last.side() == chosen.side() && (!upset || !all[chosen].moving) {
		r.note(all[chosen].moving)
	} else { // a choice is why data moves
		r.joined = true
	}
	c.runs, c.last, c.stride = c.runs+runs, chosen, runs
}

// record adds a time to the series that it belongs to.
func (c *class) record(p Place, e *estimate, took float64, guessed bool) *series {
	if c.usual == 0 {
		c.usual = took
	}
	c.usual += (took - c.usual) / 8
	s := &c.places[p].warm
	if e.moving {
		s = &c.places[p].cold
	}
	telling := p != AllCores || c.spell.add(took, e.now)
	if basis := e.basis(e.moving); !telling {
		s.limit(took / basis)
	} else if changed := s.add(took, basis, c.stride); changed && guessed { // the data has, for all places
		only := *s
		c.places = [Places]record{}
		*s = only
	}
	return s
}
