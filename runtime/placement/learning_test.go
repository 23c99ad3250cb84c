package placement

import (
	"testing"
	"time"
)

// exactWorld is as fast as its rates say, but for its cores, whose first run in a row takes so many times as long again.
func exactWorld(seed uint64, ramp float64) *world {
	w := newWorld(seed, 1)
	w.error, w.busBias, w.ramp = [Places]float64{1, 1, 1}, 1, ramp
	return w
}

// sharedBest takes 38 µs on one core, and 14 µs on all once they are awake.
var sharedBest = single(30_000, 2, false)

func TestCoresGetTheTimeToWake(t *testing.T) {
	for seed := range uint64(20) {
		w := exactWorld(seed, 5)
		call := sharedBest(w)
		total(15, call)
		if share := shareOf(w, AllCores, 50, call); share < 0.8 {
			t.Errorf("seed %d: %.2f of the calls ran on all cores; expected %v", seed, share, w.last.Expected)
		}
	}
}

func TestCoresThatAlwaysSleepAreGivenUp(t *testing.T) {
	for seed := range uint64(20) {
		w := exactWorld(seed, 5)
		call := sharedBest(w)
		total(200, call)
		pausing := func() time.Duration { w.clock += time.Second; return call() }
		total(1000, pausing)
		if share := shareOf(w, OneCore, 1000, pausing); share < 0.9 {
			t.Errorf("seed %d: %.2f of the calls ran on one core; expected %v", seed, share, w.last.Expected)
		}
	}
}

func TestAHiccupIsSoonForgotten(t *testing.T) {
	for _, c := range []struct {
		program program
		best    Place
	}{{single(1<<17, 8, false), AllCores}, {single(1<<21, 8, true), Device}} {
		for seed := range uint64(20) {
			w := exactWorld(seed, 2)
			call := c.program(w)
			total(300, call)
			w.hiccups = 2 * (habitRuns + 1)
			for total(w.hiccups, call); w.hiccups > 0; {
				call()
			}
			for began := w.clock; w.clock < began+15*time.Millisecond; {
				call()
			}
			if share := shareOf(w, c.best, 50, call); share < 0.8 {
				t.Errorf("seed %d: %.2f of the calls ran in place %d; expected %v", seed, share, c.best, w.last.Expected)
			}
		}
	}
}

func TestReuse(t *testing.T) {
	const move, stay, arrive = 'm', '.', '>'
	for runs, want := range map[string]float64{
		"m...m":         4,
		"m...m.m":       3,
		"m.......mmm":   1,
		"m.m.......":    8,
		">.m":           1,
		"m.....m>.m":    6, // the runs before the arrival were not counted
		"m.m>.......m.": 5,
	} {
		var r reuse
		for _, run := range runs {
			if run == arrive {
				r.joined = true
			} else {
				r.note(run == move)
			}
		}
		if got := r.uses(); got != want {
			t.Errorf("%s: got %v, want %v (%c moves, %c does not)", runs, got, want, move, stay)
		}
	}
}

func TestAHabitHoldsOnlyWhileNothingMoves(t *testing.T) {
	m, h, x := new(Assumed(16)), NewHistory(1), newArray(1<<21, true)
	loop := stream(1<<21, 8, nil, x)
	absent := loop.situation(0, true)
	x[0].valid, x[0].dirty = true, true
	there := loop.situation(0, true)
	for range 10 {
		d := h.Choose(m, new(Call), &there)
		h.Record(&d, d.Expected[d.Place])
	}
	lost, guessed := there, there
	lost.Unfit, guessed.Guessed = true, true
	for name, s := range map[string]*Situation{"absent data": &absent, "a lost device": &lost, "a guess": &guessed} {
		if _, ok := h.Habit(new(Call), s); ok {
			t.Errorf("%s is a habit", name)
		}
	}
	var call Call
	for range 100 {
		if p, ok := h.Habit(&call, &there); ok && p != Device {
			t.Fatalf("the habit is place %d", p)
		}
	}
	if call.executions != habitRuns {
		t.Errorf("got %d runs without a decision, want %d", call.executions, habitRuns)
	}
}
