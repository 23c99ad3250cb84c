package runtime

import (
	"errors"
	"fmt"

	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/grid"
	"github.com/gokernel/gokernel/runtime/memory"
	"github.com/gokernel/gokernel/runtime/plan"
)

// An offload is an execution on a device.
type offload struct {
	*execution
	device  *device
	program driver.Program
	stage   *memory.Stage
	shaper  grid.Shaper

	fast  bool // all Guards hold
	dense bool // some memory was not sent, so the loop must not stop half-way

	frames, spill, partials driver.Addr // 0 if not needed
}

// A declined error came before the device changed anything, so the CPU can still run the loop.
type declined struct{ error }

func (d declined) Unwrap() error { return d.error }

// onDevice runs the iterations on the call's device, and brings their writes back.
func (e *execution) onDevice() (f *failure, err error) {
	o := offload{execution: e, device: e.call.device}
	o.device.memory.Lock()
	defer o.device.memory.Unlock()
	defer o.release()

	if err = o.setUp(); err == nil {
		f, err = o.runAndCommit()
	}
	if err != nil {
		return nil, fmt.Errorf("on %s: %w", o.device.name, err)
	}
	return f, nil
}

// setUp gets all that the launches need, so that running out of memory cannot stop them half-way.
// Staging comes last, because discarding a stage may cost unfetched results of kept values.
func (o *offload) setUp() (err error) {
	o.program, err = o.device.program(o.call.plan)
	o.call.profile.lap(building)
	if err != nil {
		return declined{err}
	}
	if err := o.call.ctx.Err(); err != nil {
		return err
	}
	defer o.call.profile.lap(sending)
	if err := o.reserveScratch(); err != nil {
		return declined{err}
	}
	if !o.mayFail() {
		for r := range o.roots {
			o.roots[r].Dense = o.footprint.Dense(r)
			o.dense = o.dense || o.roots[r].Dense
		}
	}
	if o.stage, err = o.device.memory.Stage(o.plan.Shapes, o.roots); err != nil {
		return declined{err}
	}
	if o.speculates() && o.writes() {
		if err := o.stage.Checkpoint(); err != nil {
			return err
		}
	}
	o.fast = o.guarded && o.aligned()
	return o.device.mailbox.reset()
}

func (o *offload) aligned() bool {
	const vectorBytes = 16
	for _, guard := range o.plan.Guards {
		if guard.Kind != plan.Aligned {
			continue
		}
		if offsets := o.bounds[guard.Bound]; !offsets.Empty() && (o.stage.Addr(guard.Index)+driver.Addr(offsets.Lo))%vectorBytes != 0 {
			return false
		}
	}
	return true
}

func (o *offload) reserveScratch() (err error) {
	o.shaper.Device = o.device.info
	var spilled int
	for _, k := range [...]*plan.Kernel{&o.plan.General, &o.plan.Fast, &o.plan.Fold} {
		o.shaper.Frames = max(o.shaper.Frames, grid.FrameBytes(o.device.info, k, o.iterations, o.reduces()))
		spilled = max(spilled, len(k.Spilled))
	}
	if o.frames, err = o.alloc(o.shaper.Frames); err != nil {
		return err
	}
	if o.spill, err = o.alloc(int64(spilled) * wordBytes); err != nil {
		return err
	}
	if !o.reduces() {
		return o.device.mailbox.reserve(0)
	}
	if o.partials, err = o.alloc(o.partialsBytes()); err != nil {
		return err
	}
	return o.device.mailbox.reserve(o.partialSize())
}

func (o *offload) alloc(size int64) (driver.Addr, error) {
	if size == 0 {
		return 0, nil
	}
	return o.device.Alloc(uint64(size))
}

func (o *offload) runAndCommit() (f *failure, err error) {
	if o.reduces() {
		f, err = o.reduce()
	} else {
		f, err = o.parallel()
	}
	cancelled := o.call.ctx.Err()
	if err != nil && errors.Is(err, cancelled) {
		err = o.device.Wait() // the writes of the launches so far count, as they do on the CPU
	} else {
		cancelled = nil
	}
	o.call.profile.lap(running)
	switch {
	case err != nil:
		return nil, err
	case f != nil && o.speculates():
		return nil, errSpeculated
	}
	defer o.call.profile.lap(fetching)
	return f, errors.Join(o.stage.Commit(), cancelled)
}

func (o *offload) release() {
	for _, addr := range [...]driver.Addr{o.frames, o.spill, o.partials} {
		if addr != 0 {
			o.device.Free(addr)
		}
	}
	if o.stage != nil {
		o.stage.Discard()
		o.call.profile.moved(o.stage.BytesIn, o.stage.BytesOut)
	}
}
