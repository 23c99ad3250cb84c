package runtime

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/runtime/choice"
)

// This file decides which devices get the parts of a loop.

var allCores = choice.Device{Kind: choice.CPU, Index: choice.First}

// newMember makes a call in which a device, or the CPU if d is nil, runs parts for c. It has its own memory and profile.
func (c *Call) newMember(name choice.Device, d *device) *Call {
	return &Call{ctx: c.ctx, plan: c.plan, choice: name, device: d, profile: c.profile.fork(name), watch: c.watch, outcome: c.outcome}
}

// hire opens the devices of a list. The first of them becomes the call's own.
func (c *Call) hire() error {
	if c.unfit != "" {
		return c.errUnfit()
	}
	for _, name := range c.choice.Members() {
		var d *device
		if name != allCores {
			var err error
			if d, err = installed.named(name); err != nil {
				return err
			}
		}
		if i := slices.IndexFunc(c.crew, func(m *Call) bool { return m.device == d }); i >= 0 {
			return fmt.Errorf("%s and %s in the list %s are the same device; name each once", c.crew[i].choice, name, c.choice)
		}
		if c.crew = append(c.crew, c.newMember(name, d)); c.device == nil {
			c.device = d
		}
	}
	return nil
}

// release frees what members have left on their devices.
func (c *Call) release(members ...*Call) (err error) {
	for _, m := range members {
		err = errors.Join(err, c.scope.Detach(&m.scope))
	}
	return err
}

const (
	sharing    = "it shares the loop with the other devices of the list"
	takingOver = "it took over from a device that failed"
	tooBig     = "the loop is larger than the device's memory, and ran in parts"
)

// onCrew shares the loop among the devices of a list or, if that cannot be, gives it to the first of them that works.
func (e *execution) onCrew() (*failure, error) {
	if e.call.crew == nil { // in a call that Enter has made
		if err := e.call.hire(); err != nil {
			return nil, err
		}
	}
	crew := e.call.crew
	d := e.forDevices().divide(e, crew)
	defer e.meter.stop()
	cpu := slices.IndexFunc(crew, func(m *Call) bool { return m.device == nil })
	var shifts []shift
	switch alone := d.whyAlone(); {
	case alone != "":
		for _, m := range crew {
			shifts = append(shifts, shift{[]*Call{m}, takingOver})
		}
		shifts[0].reason = "the loop cannot be shared: " + alone
	case cpu >= 0 && e.whyNotOnCores() != "":
		devices := slices.Delete(slices.Clone(crew), cpu, cpu+1)
		shifts = []shift{{devices, e.whyNotOnCores() + ", so the CPU takes no share"}, {crew[cpu : cpu+1], takingOver}}
	default:
		shifts = []shift{{crew, sharing}}
	}
	f, err := d.run(shifts)
	if _, ok := errors.AsType[declined](err); !ok {
		return f, err
	}
	turn := slices.IndexFunc(shifts, shift.isCPU)
	if turn < 0 {
		return nil, err
	}
	e.work.forget()
	began := e.call.profile.lap(hosting)
	defer e.call.profile.placed(began, e.index, e.iterations, allCores, shifts[turn].reason, nil)
	return e.onCPU(e.mustNotSpeculateOnCPU())
}

// inParts runs a loop that has turned out too large for the call's device. Where the CPU may stand in, it finishes what the device cannot.
func (e *execution) inParts(whole tooLarge) (f *failure, err error) {
	c := e.call
	m := c.newMember(c.device.name, c.device)
	d := e.divide(e, []*Call{m})
	switch {
	case d.whole != "":
		return nil, fmt.Errorf("%w; the loop cannot run in parts, because %s", whole, d.whole)
	case uint64(d.largestShared) > c.device.info.Memory:
		return nil, fmt.Errorf("%w; running it in parts would not help, because each may touch any of %d bytes", whole, d.largestShared)
	case whole.worthTrying == 0 || d.grain >= e.iterations, e.mayFallBack() && !e.work.hasCPUPath() && !e.isRepeatable():
		return nil, whole
	}
	shifts := []shift{{[]*Call{m}, tooBig}}
	if e.mayFallBack() && e.work.hasCPUPath() {
		shifts = append(shifts, shift{[]*Call{c.newMember(allCores, nil)}, takingOver})
	}
	defer func() { err = errors.Join(err, c.release(m)) }()
	e.work.forget()
	return d.run(shifts)
}
