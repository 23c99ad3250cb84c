package placement

import (
	"math"
	"sync"
	"time"
)

// A Place is where a loop can run.
type Place uint8

// The places.
const (
	OneCore Place = iota
	AllCores
	Device
	Places // their number
)

func (m *Machine) rates(p Place) *Rates { return [Places]*Rates{&m.Core, &m.Cores, &m.Device}[p] }

// A side is the host or the device. Data moves between sides, not places.
type side uint8

const (
	onHost side = iota
	onDevice
	sides
)

func (p Place) side() side {
	if p == Device {
		return onDevice
	}
	return onHost
}

// A Situation is a Job that is about to run, and where its data is.
type Situation struct {
	Job
	Loop int // its index in the function

	// Staying is the data that could stay on the device for later loops, as if none of it were there yet.
	// What a loop writes there counts as coming back, at once and only once.
	Staying  Traffic
	ToDevice Traffic // the part of it that a run on the device adds
	ToHost   Traffic // what a run on the host fetches, and what it leaves to be sent again
	Kept     bool    // most of it outlives the call

	Wait  time.Duration // until the device is ready for the loop, if it is asked to get ready now
	Unfit bool          // it never will be
	Fused bool          // the host would run other loops instead, which AllCores stands for
}

// Forever is the Wait for a device that is not to be waited for.
const Forever = time.Duration(math.MaxInt64)

// A Reason says why a place was chosen.
type Reason string

// The reasons.
const (
	Predicted Reason = "it is predicted to be fastest"
	Measured  Reason = "it has been fastest at this size"
	Amortised Reason = "later loops will repay moving the data"
	Transfers Reason = "moving the data would cost more than it saves"
	Resident  Reason = "the data is there already"
	Trial     Reason = "it may be fastest, and is being timed"
	Retrial   Reason = "it has not been timed for long"
	NotReady  Reason = "the GPU would be faster, but is not ready"
)

// A Decision is where one execution runs. It is handed back to History.Record with the time that it took.
type Decision struct {
	Place    Place
	Reason   Reason
	Expected [Places]time.Duration // with all that would move now; 0 for a place that was not considered

	// If the device is not ready, these say what that costs.
	Saving time.Duration // its likely gain, which may be negative
	Hope   time.Duration // its gain if the model is as wrong as it may be
	shaky  bool          // both rest on a single time

	// If Patience is not 0, nothing is decided yet. The caller waits so long at most for the device, and chooses again.
	Patience time.Duration

	// If Lead is not 0, the host has never run the loop at this size. Should it take that long,
	// the device would do all of it in a fraction of that.
	Lead time.Duration

	loop     *loopHistory
	class    *class
	estimate estimate
	guessed  bool
}

func (d *Decision) isTrial() bool { return d.Reason == Trial || d.Reason == Retrial }

// brief is a time that nobody waits for.
const brief = time.Millisecond

// IsBrief reports whether the execution is sure to end before anybody would want to cancel it.
func (d *Decision) IsBrief() bool { return !d.guessed && d.Expected[d.Place] < brief }

// A History is what has been learnt about the loops of one function. It may be used by several goroutines.
type History struct {
	mu      sync.Mutex
	machine *Machine // to whose predictions the classes refer
	loops   []loopHistory
	steps   float64 // executions of its loops in a call
	sharing float64 // how many of its loops gain when one moves its data
}

// NewHistory starts the History of a function with so many loops.
func NewHistory(loops int) *History {
	h := &History{loops: make([]loopHistory, loops), sharing: float64(loops)}
	for i := range h.loops {
		h.loops[i].scale = [Places]float64{1, 1, 1}
	}
	return h
}

type loopHistory struct {
	classes map[classKey]*class
	scale   [Places]float64 // of a Prediction's Work, for the sizes that have not been timed
	own     [Places]bool    // the scale comes from that place's own times
	habit   habit
	timed   bool // so that the scale no longer rests on a guess
}

type classKey struct {
	octave int
	kept   bool
}

func (s *Situation) key() classKey { return classKey{s.octave(), s.Kept} }

func (h *History) classOf(m *Machine, s *Situation) (*loopHistory, *class) {
	if h.machine != m {
		h.machine = m
		for i := range h.loops {
			h.loops[i].classes = map[classKey]*class{}
		}
	}
	l, key := &h.loops[s.Loop], s.key()
	c := l.classes[key]
	if c == nil {
		c = new(class)
		l.classes[key] = c
	}
	return l, c
}

// Choose places the next execution of a call. A new Machine starts the learning again.
func (h *History) Choose(m *Machine, call *Call, s *Situation) Decision {
	h.mu.Lock()
	defer h.mu.Unlock()
	l, c := h.classOf(m, s)
	var all [Places]estimate
	for p := range Places {
		if p == AllCores || p == OneCore && c.allowsOneCore(s) || p == Device && m.Device.isDevice() && !s.Unfit {
			all[p] = l.estimate(c, m, s, p, h.horizon(c, call, s, p.side()))
		}
	}
	d := Decision{loop: l, class: c, guessed: s.Guessed}
	for p, e := range all {
		d.Expected[p] = time.Duration(e.now)
	}
	var lead time.Duration
	if c.runs == 0 {
		lead = leadOver(&all[AllCores], &all[Device])
	}
	if s.Wait > 0 && all[Device].exists() {
		if gain := d.weighDevice(&all); gain > s.Wait {
			d.Patience = gain
			return d
		}
		all[Device] = estimate{}
	}
	if d.Place, d.Reason = c.choose(&all); d.Saving > 0 {
		d.Reason = NotReady
	}
	if d.estimate = all[d.Place]; d.Place == AllCores {
		d.Lead = lead
	}
	c.note(d.Place, l.habit.renew(&d, s.key()), call.isUpset(s.Loop, len(h.loops)), &all)
	call.note(s.Loop, &d)
	return d
}

// weighDevice says what a device that is not ready would save, and returns what this execution alone would gain.
func (d *Decision) weighDevice(all *[Places]estimate) time.Duration {
	host := all[AllCores].cost
	if all[OneCore].exists() {
		host = min(host, all[OneCore].cost)
	}
	if d.guessed && !d.loop.timed {
		host /= maxDoubt // waiting for nothing is worse than not waiting
	}
	d.Saving, d.Hope = time.Duration(host-all[Device].cost), time.Duration(host-all[Device].hope)
	d.shaky = d.guessed && d.class.runs == 1
	return time.Duration(host - all[Device].now)
}

// leadOver is a Decision's Lead, whatever the amount of work turns out to be.
func leadOver(host, device *estimate) time.Duration {
	const margin, longestHiccup = 8, 20 * time.Millisecond
	if !device.exists() || device.work*margin > host.work {
		return 0
	}
	return max(time.Duration(margin*(device.fixed+device.move)), time.Duration(maxDoubt*host.now), longestHiccup)
}

// keptRuns is how many loops are taken to use kept data until more have, or fewer.
const keptRuns = 32

// horizon is the number of executions that will share the cost of moving data to a side now. Without better
// knowledge, as many are to come as have been, which wastes at most as much as the move costs.
func (h *History) horizon(c *class, call *Call, s *Situation, to side) float64 {
	done := float64(call.executions)
	most := max(done+1, h.steps-done)
	if s.Kept {
		most = max(most, keptRuns, float64(c.runs))
	}
	seen := c.reuse[to].uses()
	if to == onDevice {
		seen *= h.sharing
	}
	return min(most, seen)
}

// Record learns from the time that an execution took, with all its copying but for what it left on the device to stay.
func (h *History) Record(d *Decision, took time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	e := &d.estimate
	s := d.class.record(d.Place, e, float64(took)+e.owed, d.guessed)
	d.loop.rescale(d, s)
	if s.odd != 0 { // the next run tells whether that was chance
		d.loop.habit.drop()
	}
}

// Overtaken learns that the host has not finished an execution in this time.
func (h *History) Overtaken(d *Decision, took time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := d.class.record(d.Place, &d.estimate, float64(took), d.guessed)
	s.runs = settled
	d.loop.rescale(d, s)
}

// Refused learns that the device could not run a loop, which took so long to find.
func (h *History) Refused(d *Decision, wasted time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	lost := series{ratio: float64(wasted+2*d.Expected[AllCores]) / d.estimate.fixedAndWork(), runs: settled}
	r := &d.class.places[Device]
	r.warm, r.cold, d.class.owed = lost, lost, 0
}
