package placement

import (
	"cmp"
	"time"
)

// An estimate is what an execution is thought to take in one place, in nanoseconds.
type estimate struct {
	now     float64 // with all that would move
	cost    float64 // with only this execution's share of that
	besides float64 // the part of the cost that is not the run itself
	hope    float64 // the cost, if the errors are all in its favour
	floor   float64 // the same, if the times so far say nothing and no data moves
	once    float64 // the cost, if it is again as fast as it has been; 0 if that is unknown
	promise float64 // the same, or what the rates say while one trial alone speaks against them

	timed bool // the times of earlier executions count for more than the rates

	// What the rates alone say.
	fixed, work float64 // of its Prediction
	move        float64 // for the data that stays
	owed        float64 // the part of that which is left for later
	staying     float64 // to move all that data
	moving      bool    // most of it moves
	pointers    bool    // some of its data is a graph, whose size is unknown
}

func (e *estimate) exists() bool { return e.now > 0 }

// isSure reports whether the place has had all the runs of a trial.
func (e *estimate) isSure() bool { return e.hope == e.cost }

func (e *estimate) fixedAndWork() float64 { return e.fixed + e.work }

// basis is what the ratios of a series multiply.
func (e *estimate) basis(moving bool) float64 {
	if moving {
		return e.fixedAndWork() + e.move
	}
	return e.fixedAndWork()
}

// maxDoubt is the factor by which the rates alone may overstate a time.
const maxDoubt = 3

// doubts are those factors after so many runs. The first run says little, since it may have set things up.
var doubts = [...]float64{maxDoubt, maxDoubt, 1.5, 1.15, 1}

const settled = len(doubts) - 1

const (
	waking    = 50 * time.Microsecond // cores that sleep, which their measured Launch did not find
	surveying = 4 * time.Microsecond  // is not timed, and one core mostly does without it
	harmless  = 10 * time.Millisecond // to lose once in a long while
)

func (l *loopHistory) estimate(c *class, m *Machine, s *Situation, p Place, horizon float64) estimate {
	predicted := m.rates(p).Predict(&s.Job)
	e := estimate{fixed: float64(predicted.Launch + predicted.Move), work: max(1, float64(predicted.Work))}
	if device := &m.Device; device.isDevice() {
		moves, later := s.ToHost, Traffic{In: s.ToHost.In}
		if p == Device {
			moves, later = s.ToDevice, Traffic{Out: s.ToDevice.Out}
		}
		e.move, e.owed, e.staying = float64(device.Move(moves)), float64(device.Move(later)), float64(device.Move(s.Staying))
		e.moving = 2*moves.bytes() > s.Staying.bytes()
		e.pointers = s.Traffic.Objects+s.Staying.Objects > 0
	}

	r, prior := &c.places[p], e.fixed+e.work*l.scale[p]
	steady := r.warm.value(e.basis(false), prior)
	if e.now = steady + e.move; e.moving {
		e.now = r.cold.value(e.basis(true), e.now)
		steady = min(steady, e.now)
	}
	if e.besides = (e.now - steady) / horizon; p != OneCore {
		e.besides += float64(surveying)
	}
	e.cost = steady + e.besides
	e.recall(r, s.Guessed)

	runs := min(max(r.warm.runs, r.cold.runs), settled)
	e.timed = runs > 1
	e.hope, e.floor = e.cost/doubts[runs], min(prior, steady)/maxDoubt
	switch {
	case s.Guessed && !l.timed:
		e.floor = e.fixed
	case runs == 0 && prior < float64(harmless): // the scale may not hold at this size
		e.floor = min(e.floor, e.fixedAndWork()/maxDoubt)
	}
	return e
}

// recall finds what a place may be capable of, despite its latest times.
func (e *estimate) recall(r *record, guessed bool) {
	if r.warm.least > 0 {
		e.once = r.warm.least*e.basis(false) + e.besides
	}
	if e.promise = e.once; !r.confirmed && r.warm.runs+r.cold.runs > 0 {
		rated := e.fixed
		if !guessed {
			rated += e.work
		}
		e.promise = min(cmp.Or(e.once, e.cost), rated+e.besides)
	}
}

// rescale carries what a series has shown over to the loop's other sizes and places.
func (l *loopHistory) rescale(d *Decision, s *series) {
	e, side := &d.estimate, d.Place.side()
	if side == onDevice && (s.runs == 1 || e.pointers) || s.runs == 1 && !d.guessed {
		return // the time may be that of setting up, or of marshalling
	}
	// An error in the other terms must not pass for one in the work. Where it could, too low a scale only costs a trial.
	const dominant = 16
	took, others := s.ratio*e.basis(e.moving), e.basis(e.moving)-e.work
	if d.Place == AllCores {
		others = max(others, float64(waking))
	}
	scale := l.scale[d.Place]
	switch {
	case took > dominant*others:
		scale, l.timed = (took-others)/e.work, true
	case d.guessed && side == onHost:
		scale, l.timed = max(took-maxDoubt*others, took/dominant)/e.work, true
	case d.guessed && !l.timed:
		scale = max(scale, (took-maxDoubt*others)/e.work)
	default:
		return
	}
	for p := range Places {
		// After a guess, the amount of work is what was wrong, everywhere.
		if p == d.Place || d.guessed || p.side() == side && !l.own[p] {
			l.scale[p] = scale
		}
	}
	l.own[d.Place] = true
}
