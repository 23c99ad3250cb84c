package runtime

import (
	"time"

	"github.com/gokernel/gokernel/runtime/choice"
	"github.com/gokernel/gokernel/runtime/placement"
	"github.com/gokernel/gokernel/runtime/plan"
)

// This file has auto choose a place for each execution of a loop, and learn from its time.

// chooses reports whether the call places its loops one by one. Its device is then nil until a loop has run there.
func (c *Call) chooses() bool { return c.choice.Kind == choice.Auto && !installed.eager }

// fixedDevice is the one that runs all the call's loops, if there is one.
func (c *Call) fixedDevice() *device {
	if c.chooses() {
		return nil
	}
	return c.device
}

// mayOffload reports whether any of the call's loops may run on a device.
func (c *Call) mayOffload() bool {
	return c.device != nil || c.chooses() && !installed.advisor.noGPU.Load()
}

// expectsDevice reports whether the call's next loop is likely to run on a device.
func (c *Call) expectsDevice() bool {
	return c.device != nil || c.mayOffload() && installed.advisor.prospectOf(c.plan).offloads.Load()
}

// A pick is where one execution runs, and why.
type pick struct {
	device  *device // nil for the CPU
	reason  placement.Reason
	refusal error         // why the device has not run it after all
	lead    time.Duration // if it is not 0, how long the CPU may take before a device overtakes it
	resume  func()        // once one has: has the CPU go on where it stopped, should the device decline
	started time.Time     // zero unless the call's course has a decision to learn from
}

// The reasons that need no model.
const (
	tooShort  placement.Reason = "it is too short to share"
	overtaken placement.Reason = "the CPU began it, and was far slower than predicted"
	noGPU     placement.Reason = "there is no GPU"
)

// choose places a surveyed loop. The error is an inOrder if the stub had best run it.
func (e *execution) choose(fused bool) (pick, error) {
	c := e.call
	switch {
	case !c.chooses():
		return pick{device: c.device, reason: byName}, nil
	case e.short:
		return pick{reason: tooShort}, nil
	}
	a, k := &installed.advisor, c.ownCourse()
	d := k.ready()
	s := e.situation(d, fused)
	if s.IsTiny() && s.ToHost == (placement.Traffic{}) {
		if e.oneCore = true; !fused && e.iterations <= maxShort && e.mayRunPlain() {
			return pick{}, e.leaveToStub()
		}
		return pick{reason: tooShort}, nil
	}

	m := a.machine()
	if d == nil {
		if s.Unfit = a.noGPU.Load() || k.isSettled(); !s.Unfit {
			s.Wait = a.wait(k.prospect, m)
		}
	}
	if p, ok := e.byHabit(d, &s); ok {
		return p, nil
	}
	if k.latest = k.Choose(m, &k.loops, &s); k.latest.Patience > 0 {
		a.ask(k.prospect)
		if err := c.await(k.settled, k.latest.Patience); err != nil {
			return pick{}, err
		}
		d, m = k.ready(), a.machine()
		if s = e.situation(d, fused); d == nil {
			s.Wait, s.Unfit = placement.Forever, k.isSettled()
		}
		k.latest = k.Choose(m, &k.loops, &s)
	}
	if d == nil && !s.Unfit {
		a.pay(k.prospect, m, &k.latest)
	}
	return e.follow(d, &s)
}

// byHabit picks the place that the loop has settled in, unless a decision is due or a profile wants its reasons.
func (e *execution) byHabit(d *device, s *placement.Situation) (p pick, ok bool) {
	c, k := e.call, e.call.course
	if c.profile != nil || k.unfusedLeft > 0 {
		return pick{}, false
	}
	place, ok := k.Habit(&k.loops, s)
	if ok && place == placement.Device {
		p.device, c.device = d, d
	}
	e.oneCore = e.oneCore || ok && place == placement.OneCore
	return p, ok
}

// await returns when the channel is closed, the time is up, or the context is done.
func (c *Call) await(settled <-chan struct{}, patience time.Duration) error {
	defer c.profile.lap(opening)
	select {
	case <-settled:
	case <-time.After(patience):
	case <-c.ctx.Done():
	}
	return c.ctx.Err()
}

// follow acts on the course's latest decision.
func (e *execution) follow(d *device, s *placement.Situation) (pick, error) {
	c, k := e.call, e.call.course
	p := pick{reason: k.latest.Reason, started: time.Now()}
	if offloads := k.latest.Place == placement.Device; k.offloads.Load() != offloads {
		k.offloads.Store(offloads)
	}
	if problem := k.problem.Load(); problem != nil {
		p.reason = placement.Reason((*problem).Error())
	} else if installed.advisor.noGPU.Load() {
		p.reason = noGPU + ", and " + p.reason
	}
	switch {
	case k.latest.Place == placement.Device:
		p.device, c.device = d, d
		c.profile.setDevice(d.name)
	case s.Fused:
		k.endUnfused()
		k.unfused, k.unfusedLeft = k.latest, e.replaces()
	case k.latest.Place == placement.OneCore && e.mayRunPlain() && (c.ctx.Done() == nil || k.latest.IsBrief()):
		k.plain = p.started
		return p, e.leaveToStub()
	case k.latest.Place == placement.OneCore:
		e.oneCore = true
	case k.latest.Lead > 0 && e.mayStartAgain():
		p.lead = k.latest.Lead
	}
	return p, nil
}

// replaces is the number of loops that a fused one stands for.
func (e *execution) replaces() int {
	if e.call.plan.Version < plan.Version3 {
		return 2 // or more
	}
	return e.plan.Replaces
}

// review learns from an execution that began at this lap of the profile.
func (e *execution) review(p *pick, began time.Duration, f *failure, err error) {
	c := e.call
	if err != nil {
		return
	}
	if !p.started.IsZero() && (f == nil || f.left) && p.refusal == nil {
		c.course.learn(time.Since(p.started))
	}
	if c.profile == nil || c.crew != nil {
		return
	}
	name, reason := choice.Device{Kind: choice.CPU, Index: choice.First}, string(p.reason)
	switch {
	case p.refusal != nil:
		reason = p.refusal.Error()
	case p.device != nil:
		name = p.device.name
	case e.oneCore:
		name.Kind = choice.Seq
	}
	var predicted map[string]time.Duration
	if !p.started.IsZero() {
		predicted = c.course.predictions()
	}
	c.profile.placed(began, e.index, e.iterations, name, reason, predicted)
}

// refused notes that the device has declined the loop.
func (e *execution) refused(p *pick, why error) {
	if p.refusal = why; !p.started.IsZero() {
		k := e.call.course
		k.Refused(&k.latest, time.Since(p.started))
	}
}
