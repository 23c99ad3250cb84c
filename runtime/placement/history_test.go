package placement

import (
	"fmt"
	"testing"
	"time"

	"github.com/gokernel/gokernel/runtime/plan"
)

// A program makes its data in a world, and returns one call of its function.
type program func(w *world) (call func() time.Duration)

// single is a function of one loop, like saxpy.
func single(n int, operations float64, kept bool) program {
	return func(w *world) func() time.Duration {
		tasks := []*task{stream(n, operations, newArray(n, kept), newArray(n, kept))}
		return func() time.Duration { return w.call(tasks, 1, nil) }
	}
}

// updated has kept data that the host changes between calls.
func updated(n int, operations float64) program {
	return func(w *world) func() time.Duration {
		x, y := newArray(n, true), newArray(n, true)
		tasks := []*task{stream(n, operations, x, y)}
		return func() time.Duration {
			return w.call(tasks, 1, func() {
				w.fetch(x[0], true)
				w.fetch(y[0], true)
			})
		}
	}
}

// guessed is a loop whose work is wrong by a factor.
func guessed(n int, slowdown float64) program {
	return func(w *world) func() time.Duration {
		t := stream(n, 500, nil, newArray(n, false))
		t.job.Guessed, t.slowdown = true, slowdown
		return func() time.Duration { return w.call([]*task{t}, 1, nil) }
	}
}

// descent is a time-step loop over large data, with small data that the host changes at each step.
func descent(n, steps int) program {
	return func(w *world) func() time.Duration {
		weights := newArray(64, false)
		tasks := []*task{stream(n, 4, newArray(n, false), weights)}
		tasks[0].job.Each.Written = 0
		return func() time.Duration { return w.call(tasks, steps, func() { w.fetch(weights[0], true) }) }
	}
}

// solver is a time-step loop around three that share their arrays. The host may rewrite them all at each step.
func solver(n, steps int, meddles bool) program {
	return func(w *world) func() time.Duration {
		p, q, r := newArray(n, false), newArray(n, false), newArray(n, false)
		tasks := []*task{stream(n, 12, p, q), stream(n, 4, q, r), stream(n, 2, r, p)}
		return func() time.Duration {
			return w.call(tasks, steps, func() {
				for _, a := range [][]*array{p, q, r} {
					if meddles {
						w.fetch(a[0], true)
					}
				}
			})
		}
	}
}

// pair runs two loops once each, on the same data or not.
func pair(n int, operations float64, share bool) program {
	return func(w *world) func() time.Duration {
		first, second := newArray(n, false), newArray(n, false)
		if share {
			second = first
		}
		tasks := []*task{stream(n, operations, nil, first), stream(n, operations, nil, second)}
		return func() time.Duration { return w.call(tasks, 1, nil) }
	}
}

// best is the least that a statistic of the program's calls is in one of the places.
func best(w *world, p program, statistic func(call func() time.Duration) time.Duration) time.Duration {
	least := Forever
	for place := range Places {
		least = min(least, statistic(p(w.on(place))))
	}
	return least
}

func programsOfSize(n int) map[string]program {
	programs := map[string]program{
		"guessed low": guessed(n/64+1, 100), "guessed high": guessed(n/64+1, 0.02),
		"descent": descent(n, 30), "short descent": descent(n, 2),
		"solver": solver(n, 10, false), "meddled solver": solver(n, 10, true),
	}
	for _, operations := range []float64{2, 20, 200} {
		programs[fmt.Sprint("host ", operations)] = single(n, operations, false)
		programs[fmt.Sprint("kept ", operations)] = single(n, operations, true)
		programs[fmt.Sprint("updated ", operations)] = updated(n, operations)
		programs[fmt.Sprint("sharing pair ", operations)] = pair(n, operations, true)
		programs[fmt.Sprint("separate pair ", operations)] = pair(n, operations, false)
	}
	return programs
}

func TestAutoKeepsUpWithTheBestPlace(t *testing.T) {
	const few, window, seeds = 10, 61, 4
	cases, misses := 0, 0
	for n := 10; n < 1<<29; n *= 3 {
		for name, p := range programsOfSize(n) {
			for seed := range uint64(seeds) {
				w := newWorld(seed+seeds*uint64(n), 3)
				call := p(w)
				total(few, call)
				typical := func(call func() time.Duration) time.Duration { return median(window, call) }
				got, want := float64(typical(call)), float64(best(w, p, typical)+2*time.Microsecond)
				if cases++; got > 1.15*want {
					misses++
					t.Logf("%s of %d, seed %d: %.2f times the best, since %s: %v", name, n, seed, got/want, w.last.Reason, w.last.Expected)
				}
				if got > 2.5*want {
					t.Errorf("%s of %d, seed %d: %.2f times the best", name, n, seed, got/want)
				}
			}
		}
	}
	if t.Logf("%d of %d cases miss", misses, cases); misses*100 > cases {
		t.Error("that is over 1%")
	}
}

func TestSlowWakingIsNotTakenForWork(t *testing.T) {
	for n := 5000; n < 200_000; n *= 2 {
		w := newWorld(uint64(n), 1)
		w.machine.Cores.Launch, w.machine.Device, w.waking = time.Microsecond, Rates{}, 100*time.Microsecond
		p := single(n, 2, false)
		call := p(w)
		total(10, call)
		typical := func(call func() time.Duration) time.Duration { return median(21, call) }
		if got, want := typical(call), min(typical(p(w.on(OneCore))), typical(p(w.on(AllCores)))); got > want*5/4 {
			t.Errorf("%d elements take %v, and %v in the best place; expected %v", n, got, want, w.last.Expected)
		}
	}
}

func TestExplorationIsBounded(t *testing.T) {
	for n := 1000; n < 1<<29; n *= 60 {
		for name, p := range programsOfSize(n) {
			w := newWorld(uint64(n), 3)
			all := func(call func() time.Duration) time.Duration {
				call() // for which no device is ready
				return total(1000, call)
			}
			if got, want := float64(all(p(w))), float64(best(w, p, all)); got > 1.25*want+1000*2000 {
				t.Errorf("%s of %d: the calls take %.2f times as long as in the best place; runs %v", name, n, got/want, w.runs)
			}
		}
	}
}

func TestTheFirstCallOfATimeStepLoopMovesItsData(t *testing.T) {
	for name, p := range map[string]program{"descent": descent(1<<28, 200), "solver": solver(1<<27, 200, false)} {
		for seed := range uint64(10) {
			w := newWorld(seed, 3)
			w.asked = false
			got, onDevice := p(w)(), p(w.on(Device))()
			start := w.machine.Device.Start + w.machine.Device.Build
			if got > (onDevice+start)*3/2 || w.last.Place != Device {
				t.Errorf("%s, seed %d: took %v with runs %v, and a device that has started takes %v", name, seed, got, w.runs, onDevice)
			}
		}
	}
}

func TestWhenTheDriverStarts(t *testing.T) {
	for _, c := range []struct {
		name          string
		program       program
		calls         int
		starts, waits bool
	}{
		{"small calls", single(20_000, 20, false), 20_000, false, false},
		{"small calls on kept data", single(100_000, 20, true), 20_000, false, false},
		{"small calls that are guessed", guessed(100, 1), 20_000, false, false},
		{"a few that the bus would slow down", single(1<<26, 2, false), 20, false, false},
		{"very many of those", single(1<<26, 2, false), 5000, true, false},
		{"one that would save less than the start", single(1<<20, 500, false), 1, false, false},
		{"many of those", single(1<<20, 500, false), 200, true, false},
		{"one long call", single(1<<20, 200_000, false), 1, true, true},
	} {
		for seed := range uint64(3) {
			w := newWorld(seed, 1)
			w.asked = false
			call := c.program(w)
			call()
			waited := w.runs[Device] > 0
			if total(c.calls-1, call); w.asked != c.starts || waited != c.waits {
				t.Errorf("%s, seed %d: started %v, waited %v", c.name, seed, w.asked, waited)
			}
		}
	}
}

func TestAutoFollowsChanges(t *testing.T) {
	const n = 1 << 24
	wantPlace := func(w *world, what string, calls int, call func() time.Duration, want Place) {
		t.Helper()
		total(calls, call)
		if shareOf(w, want, 10, call) < 0.8 {
			t.Errorf("%s: runs %v, and the latest because %s", what, w.runs, w.last.Reason)
		}
	}
	for seed := range uint64(10) {
		w, x := newWorld(seed, 1), newArray(n, true)
		w.busBias = 1
		tasks := []*task{stream(n, 2, nil, x)}
		quiet := func() time.Duration { return w.call(tasks, 1, nil) }
		meddled := func() time.Duration { return w.call(tasks, 1, func() { w.fetch(x[0], true) }) }
		wantPlace(w, "kept data", 5, quiet, Device)
		wantPlace(w, "the host starts to change it", 10, meddled, AllCores)
		wantPlace(w, "and stops", 1000, quiet, Device)
		w.error[Device] *= 1000
		wantPlace(w, "another program takes the GPU", 20, quiet, AllCores)

		w = newWorld(seed, 1)
		search := stream(16, 100, nil, newArray(16, false))
		search.job.Guessed = true
		find := func() time.Duration { return w.call([]*task{search}, 1, nil) }
		wantPlace(w, "short searches", 10, find, OneCore)
		search.slowdown = 1e6
		wantPlace(w, "long searches", 3, find, AllCores)
	}
}

func TestARefusedLoopIsSeldomOfferedAgain(t *testing.T) {
	m, h, offers := new(Assumed(16)), NewHistory(1), 0
	s := stream(1<<20, 1000, nil, newArray(1<<20, false)).situation(0, true)
	for range 1000 {
		if d := h.Choose(m, new(Call), &s); d.Place == Device {
			h.Refused(&d, time.Millisecond)
			offers++
		} else {
			h.Record(&d, d.Expected[d.Place])
		}
	}
	if offers < 2 || offers > 6 {
		t.Errorf("it was offered %d times", offers)
	}
}

func TestOnlyAShortLoopOnOneCoreBecomesAHabit(t *testing.T) {
	for _, c := range []struct {
		oneCore time.Duration // the others take five times as long
		habits  int
	}{{5 * time.Microsecond, habitRuns}, {time.Millisecond, 0}} {
		m, h := new(Assumed(16)), NewHistory(1)
		s := stream(10_000, 2, nil, newArray(10_000, false)).situation(0, true)
		for range 15 {
			d := h.Choose(m, new(Call), &s)
			h.Record(&d, c.oneCore*time.Duration(1+4*min(d.Place, 1)))
		}
		larger, habits := s.Job, 0
		if larger.Iterations *= 2; h.IsHabit(nil, 0, &larger) {
			t.Errorf("%v: a larger job is a habit too", c.oneCore)
		}
		for ; habits < 100 && h.IsHabit(nil, 0, &s.Job); habits++ {
		}
		if habits != c.habits {
			t.Errorf("%v: got %d runs without a decision, want %d", c.oneCore, habits, c.habits)
		}
	}
}

func BenchmarkChooseAndRecord(b *testing.B) {
	m, h := new(Assumed(16)), NewHistory(1)
	s := stream(1<<16, 2, nil, newArray(1<<16, false)).situation(0, true)
	for b.Loop() {
		d := h.Choose(m, new(Call), &s)
		h.Record(&d, d.Expected[d.Place])
	}
}

func BenchmarkIsTiny(b *testing.B) {
	loop := &plan.Loop{Cost: plan.Cost{Mix: plan.Mix{Simple: 6, Float32: 2}}}
	for b.Loop() {
		IsTiny(loop, 10)
	}
}
