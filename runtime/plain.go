package runtime

import (
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/batch"
	"github.com/gokernel/gokernel/runtime/footprint"
	"github.com/gokernel/gokernel/runtime/placement"
)

// This file has auto leave a loop that is fastest on one core to the stub, which runs it as it is written.

const (
	errPlain   inOrder = "the loop is short"
	errClaimed inOrder = errPlain + ", and its memory is claimed"
)

// mayRunPlain reports whether nobody could tell if the stub ran the loop.
func (e *execution) mayRunPlain() bool {
	c := e.call
	return e.keepsPlainOrder() && c.isUnobserved() && !batch.In(c.ctx) && (c.scope.Vacant() || e.staysInRegions())
}

// staysInRegions reports whether the plain loop touches no more than its kernel does. A way out is host code, and may touch anything.
func (e *execution) staysInRegions() bool {
	return e.exit == nil && e.call.standing == nil && !e.someSlot(marshal.Follow) && !e.mayCallUnseen()
}

// leaveToStub claims only the loop's own memory where it can, so that other data stays on its device.
func (e *execution) leaveToStub() error {
	if !e.staysInRegions() || e.call.scope.Vacant() {
		return errPlain
	}
	h := &e.call.host // which claims what is written again, after the loop
	e.claimRegionsBy(h)
	h.Writes(e.work.targets()...)
	h.Writes(e.filters...)
	if err := h.takeError(); err != nil {
		return err
	}
	return errClaimed
}

// isBestPlain reports whether the inputs alone show that one core is fastest for data on the host, which spares the rest of the survey.
func (e *execution) isBestPlain(axes []footprint.Axis) bool {
	c := e.call
	if !c.chooses() || !e.mayRunPlain() {
		return false
	}
	e.evaluateFirst(e.plan.Cost.Bounds(), axes)
	job := placement.NewJob(e.plan, e.bounds, e.iterations)
	if job.IsTiny() {
		return e.iterations <= maxShort
	}
	return c.isHabit(e.index, &job)
}

// isPlainByHabit is isBestPlain for a loop that has not been described.
func (c *Call) isPlainByHabit(index, iterations int) bool {
	loop := &c.plan.Loops[index]
	if !c.chooses() || c.device != nil || len(loop.Cost.Inner) > 0 || !c.isUndisturbed() || batch.In(c.ctx) {
		return false
	}
	return c.isHabit(index, new(placement.NewJob(loop, nil, iterations)))
}

// isHabit leaves no guess to the stub if it may have to be cancelled.
func (c *Call) isHabit(index int, job *placement.Job) bool {
	if job.Guessed && c.ctx.Done() != nil {
		return false
	}
	if k := c.course; k != nil {
		return k.IsHabit(&k.loops, index, job)
	}
	return installed.advisor.prospectOf(c.plan).IsHabit(nil, index, job)
}

// areOnHost reports whether the regions' whole objects can be claimed without taking anything from a device.
func (e *execution) areOnHost(objects []footprint.Span) bool {
	for r, object := range objects {
		region := &e.plan.Regions[r]
		where := e.call.scope.Residence(nil, e.inputs[region.Input].pointer, object.Hi-object.Lo)
		if where.Dirty+where.Zero > 0 || where.Copied && region.Target.Use&marshal.Write != 0 {
			return false
		}
	}
	return true
}
