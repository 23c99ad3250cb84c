package placement

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// An array is simulated data.
type array struct {
	size         int64
	kept         bool
	valid, dirty bool // on the device
}

// A task is a simulated loop.
type task struct {
	job           Job
	reads, writes []*array // what is written is read too
	slowdown      float64  // of its work in all places: 1 unless that is guessed
}

// A world runs one function on a machine that differs from its rates, and whose times are noisy.
type world struct {
	random  *rand.Rand
	machine *Machine
	error   [Places]float64 // true times over predicted ones
	busBias float64
	waking  time.Duration // of the other cores, which the rates know nothing of
	ramp    float64       // how many times as long again the first of their runs in a row takes
	hiccups int           // runs to come that take a millisecond longer
	named   *Place        // nil under auto

	history *History
	rent    Rent
	clock   time.Duration
	asked   bool
	readyAt time.Duration
	runs    [Places]int
	last    Decision
	streak  float64       // runs in a row on all cores
	stretch time.Duration // and their time
	worked  time.Duration // when the last of them ended
}

// newWorld has 16 cores and a GPU that is ready. Each of its rates is wrong by a factor of up to two.
func newWorld(seed uint64, loops int) *world {
	w := &world{random: rand.New(rand.NewPCG(seed, 1)), machine: new(Assumed(16)), history: NewHistory(loops), asked: true}
	wrong := func() float64 { return math.Exp2(2*w.random.Float64() - 1) }
	w.error, w.busBias = [Places]float64{wrong(), wrong(), wrong()}, wrong()
	w.ramp = 5 * w.random.Float64()
	return w
}

// on is a copy of the world in which every loop runs in one place.
func (w *world) on(p Place) *world {
	return &world{random: rand.New(rand.NewPCG(uint64(p), 2)), machine: w.machine, error: w.error, busBias: w.busBias, waking: w.waking, ramp: w.ramp, named: &p}
}

// noisy is a few per cent off, and now and then much longer.
func (w *world) noisy(t time.Duration) time.Duration {
	factor := math.Exp(0.04 * w.random.NormFloat64())
	if w.random.IntN(40) == 0 {
		factor *= 1 + 4*w.random.Float64()
	}
	return time.Duration(float64(t) * factor)
}

// warmUp is the time of a run on all cores, which lose less the longer they have been at work.
func (w *world) warmUp(final time.Duration) time.Duration {
	const lost, over = 300 * time.Microsecond, time.Millisecond // at most, by the first run; and when none loses any more
	if w.clock > w.worked+30*time.Microsecond {                 // they have fallen asleep
		w.streak, w.stretch = 0, 0
	}
	took := final
	if w.streak++; w.stretch < over {
		took += time.Duration(min(w.ramp*float64(final), float64(lost)) / w.streak)
	}
	w.stretch += took
	return took
}

func (w *world) move(t Traffic) time.Duration {
	return time.Duration(float64(w.machine.Device.Move(t)) * w.busBias)
}

// fetch is host code that reads an array, and perhaps writes it.
func (w *world) fetch(a *array, write bool) {
	if a.dirty {
		w.clock += w.move(Traffic{Out: a.size})
	}
	a.dirty, a.valid = false, a.valid && !write
}

// call runs the tasks in turn, so many steps, with host code after each step. It returns the time of it all.
func (w *world) call(tasks []*task, steps int, host func()) time.Duration {
	began, once := w.clock, steps == 1 && len(tasks) == 1
	var call Call
	for range steps {
		for loop, t := range tasks {
			w.run(t, loop, &call, once)
		}
		if host != nil {
			host()
		}
	}
	for _, t := range tasks {
		for _, a := range slices.Concat(t.reads, t.writes) {
			if !a.kept {
				w.fetch(a, true)
			}
		}
	}
	if w.named == nil {
		w.history.End(&call)
	}
	return w.clock - began
}

func (t *task) situation(loop int, once bool) Situation {
	s := Situation{Job: t.job, Loop: loop}
	for _, a := range slices.Concat(t.reads, t.writes) {
		all, missing := Traffic{In: a.size}, Traffic{}
		written := slices.Contains(t.writes, a)
		if !a.valid {
			missing.In = a.size
		}
		if a.dirty {
			s.ToHost.Out += a.size
		}
		if written {
			if all.Out = a.size; !a.dirty {
				missing.Out = a.size
			}
			if a.valid {
				s.ToHost.In += a.size
			}
		}
		if s.Touched += a.size; once && !a.kept {
			s.Traffic.Add(all)
		} else {
			s.Staying.Add(all)
			s.ToDevice.Add(missing)
			s.Kept = s.Kept || a.kept
		}
	}
	return s
}

func (w *world) run(t *task, loop int, call *Call, once bool) {
	s := t.situation(loop, once)
	p, learns := OneCore, false
	if w.named != nil {
		p = *w.named
	} else if !s.IsTiny() || s.ToHost != (Traffic{}) {
		var habitual bool
		if p, habitual = w.history.Habit(call, &s); !habitual {
			w.choose(call, &s)
			p, learns = w.last.Place, true
		}
	}

	began, predicted := w.clock, w.machine.rates(p).Predict(&s.Job)
	took := time.Duration(w.error[p] * (float64(predicted.Launch) + float64(predicted.Work)*t.slowdown))
	if p == AllCores {
		took = w.warmUp(took + w.waking)
	}
	if w.runs[p]++; w.runs[p] == 1 {
		took *= 3 // caches and pools are cold
	}
	if w.hiccups > 0 {
		w.hiccups, took = w.hiccups-1, took+time.Millisecond
	}
	w.clock += w.noisy(took)
	if p == Device {
		w.clock += w.noisy(w.move(s.Traffic) + w.move(Traffic{In: s.ToDevice.In}))
	}
	for _, a := range slices.Concat(t.reads, t.writes) {
		if written := slices.Contains(t.writes, a); p != Device {
			w.fetch(a, written)
		} else if a.kept || !once {
			a.valid, a.dirty = true, a.dirty || written
		}
	}
	if learns {
		w.history.Record(&w.last, w.clock-began)
	}
	if p != OneCore {
		w.clock += surveying
	}
	if p == AllCores {
		w.worked = w.clock
	}
}

// choose does as the runtime does, with a driver that starts on time.
func (w *world) choose(call *Call, s *Situation) {
	price := w.machine.Device.Start + w.machine.Device.Build
	ask := func() {
		if !w.asked {
			w.asked, w.readyAt = true, w.clock+price
		}
	}
	if s.Wait = price; w.asked {
		s.Wait = max(0, w.readyAt-w.clock)
	}
	if w.asked && w.runs == [Places]int{} {
		s.Wait = w.machine.Device.Build // another function has started the driver
	}
	if w.last = w.history.Choose(w.machine, call, s); w.last.Patience > 0 {
		ask()
		w.clock, s.Wait = w.clock+s.Wait, 0
		w.readyAt = w.clock
		w.last = w.history.Choose(w.machine, call, s)
	}
	if !w.asked && w.rent.Pay(&w.last, price, false) {
		ask()
	}
}

// stream is a loop over n elements of four bytes in each array, with so many operations on each.
func stream(n int, operations float64, reads, writes []*array) *task {
	each := Work{Simple: 6, Float32: operations, Read: float64(4 * (len(reads) + len(writes))), Written: float64(4 * len(writes))}
	return &task{job: Job{Iterations: n, Each: each, Launches: 1}, reads: reads, writes: writes, slowdown: 1}
}

func newArray(n int, kept bool) []*array { return []*array{{size: 4 * int64(n), kept: kept}} }

func median(calls int, call func() time.Duration) time.Duration {
	times := make([]time.Duration, calls)
	for i := range times {
		times[i] = call()
	}
	slices.Sort(times)
	return times[calls/2]
}

func total(calls int, call func() time.Duration) (sum time.Duration) {
	for range calls {
		sum += call()
	}
	return sum
}

// shareOf is the part of so many calls that run in a place.
func shareOf(w *world, p Place, calls int, call func() time.Duration) float64 {
	before := w.runs[p]
	total(calls, call)
	return float64(w.runs[p]-before) / float64(calls)
}
