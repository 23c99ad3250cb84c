package placement

import "sync/atomic"

// A habit lets a short loop that has settled in a place skip most decisions, each of which would add a good part to its time.
type habit struct {
	rut     atomic.Pointer[rut]
	left    atomic.Int64
	granted int64 // by the latest decision
}

// A rut is where the runs of a class go by habit.
type rut struct {
	classKey
	place Place
}

const habitRuns = 7

// renew follows a decision. It returns how many runs have done without one since the last.
func (h *habit) renew(d *Decision, key classKey) (skipped int) {
	before := h.granted
	if h.granted = 0; d.isSettled() {
		if r, old := (rut{key, d.Place}), h.rut.Load(); old == nil || *old != r {
			h.rut.Store(new(r))
		}
		h.granted = habitRuns
	}
	return int(before - max(0, h.left.Swap(h.granted)))
}

func (h *habit) drop() { h.granted -= max(0, h.left.Swap(0)) }

func (d *Decision) isSettled() bool {
	e := &d.estimate
	return !d.isTrial() && d.Reason != NotReady && e.isSure() && !e.moving &&
		d.Expected[d.Place] < smallLoop && (d.Place != AllCores || d.class.spell.runs >= awake)
}

// take uses up a run of the habit if it fits.
func (h *habit) take(call *Call, fits func(*rut) bool) (Place, bool) {
	if h.left.Load() <= 0 {
		return 0, false
	}
	r := h.rut.Load()
	if !fits(r) || h.left.Add(-1) < 0 {
		return 0, false
	}
	if call != nil {
		call.executions++
	}
	return r.place, true
}

// IsHabit reports whether a job of a loop is to run on one core without a decision, if its data is on the host.
// It takes no lock. The call is nil if it has made no decision yet.
func (h *History) IsHabit(call *Call, loop int, j *Job) bool {
	_, ok := h.loops[loop].habit.take(call, func(r *rut) bool { return r.place == OneCore && r.octave == j.octave() })
	return ok
}

// Habit is the place of an execution that needs no decision, and whose time is not to be recorded. It takes no lock.
func (h *History) Habit(call *Call, s *Situation) (Place, bool) {
	return h.loops[s.Loop].habit.take(call, func(r *rut) bool {
		switch {
		case r.classKey != s.key() || s.Guessed || s.Fused && r.place != Device:
			return false
		case r.place != Device:
			return s.ToHost == Traffic{}
		}
		// A loop's first run in a call shows what it shares with the others.
		return s.Wait == 0 && !s.Unfit && s.ToDevice == Traffic{} && (len(h.loops) == 1 || call.hasOffloaded(s.Loop))
	})
}
