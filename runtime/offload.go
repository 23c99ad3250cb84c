package runtime

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/grid"
	"github.com/gokernel/gokernel/runtime/memory"
	"github.com/gokernel/gokernel/runtime/plan"
)

// An offload is one attempt at an execution on a device.
type offload struct {
	*execution
	plan    *plan.Loop // with the kernels that this attempt launches
	device  *device
	room    *room
	program driver.Program
	stage   *memory.Stage
	shaper  grid.Shaper
	tables  []grid.Table
	stream  *stream // nil unless the loop runs in pieces

	fast  bool // all Guards hold
	dense bool // some memory counts as wholly written, so the loop must not stop half-way

	frames, spill, partials, totals, heap, trays driver.Addr // 0 if not needed

	spools []spool // one for each filter
	pass   onePass

	results []marshal.Result // what comes back besides the loop's writes
}

// A declined error leaves all memory as it was, so the CPU can still run the loop.
type declined struct{ error }

func (d declined) Unwrap() error { return d.error }

// onDevice runs the iterations on the call's device, and brings their writes back.
// An attempt that runs out of heap or stack leaves no trace, and is repeated with more.
func (e *execution) onDevice() (f *failure, err error) {
	d := e.call.device
	d.memory.Lock()
	defer d.memory.Unlock()

	room := d.roomFor(e)
	for {
		o := offload{execution: e, plan: e.planOn(d.info), device: d, room: &room}
		if f, err = o.attempt(); err != errCramped {
			break
		}
		e.work.forget()
	}
	if err != nil {
		return nil, fmt.Errorf("on %s: %w", d.name, err)
	}
	d.remember(e.plan, room)
	return f, nil
}

func (o *offload) attempt() (*failure, error) {
	defer o.release()
	if err := o.setUp(); err != nil {
		return nil, err
	}
	return o.run()
}

// setUp gets all that the launches need, so that running out of memory cannot stop them half-way.
// Staging comes late, because discarding a stage without a checkpoint may cost unfetched results of kept values.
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
		return declined{o.room.explain(err)}
	}
	discardable := o.mayDiscard()
	if !o.mayFail() && !discardable {
		for r := range o.roots {
			root := &o.roots[r]
			root.Covered = o.footprint.Covered(r)
			root.Dense = root.Covered && o.footprint.Dense(r)
			o.dense = o.dense || root.Covered
		}
	}
	if o.stage, err = o.call.scope.Stage(o.device.memory, o.schema(), o.planStream()); err != nil {
		return declined{o.room.explain(err)}
	}
	if discardable || o.speculates() && o.writes() {
		if err := o.stage.Checkpoint(); err != nil {
			return err
		}
	}
	if o.plan.Heap { // it may take all that is left
		if err := o.reserveHeap(); err != nil {
			return err
		}
	}
	direct := o.layTables()
	o.fast = o.guarded && o.aligned() && direct
	o.planOnePass()
	return o.device.mailbox.reset()
}

func (e *execution) schema() marshal.Schema {
	known := e.captured
	if e.exit != nil {
		known = append(slices.Clip(known), e.exit)
	}
	return marshal.Schema{Shapes: e.plan.Shapes, Types: e.plan.Types, Funcs: e.plan.Funcs, Known: known, ScalarStores: e.plan.ScalarStores}
}

func (o *offload) aligned() bool {
	const vectorBytes = 16
	for _, guard := range o.plan.Guards {
		if guard.Kind != plan.Aligned {
			continue
		}
		if offsets := o.bounds[guard.Bound]; !offsets.Empty() && (o.regionAddr(guard.Index)+driver.Addr(offsets.Lo))%vectorBytes != 0 {
			return false
		}
	}
	return true
}

func (o *offload) reserveScratch() (err error) {
	o.shaper = grid.Shaper{Device: o.device.info, Threads: o.room.threads, Stack: o.room.stack}
	var spilled int
	for _, k := range o.plan.Kernels() {
		o.shaper.Reserve(k, o.iterations*threadsOf(k), o.reduces() || k.Team)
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
	if o.totals, err = o.alloc(o.totalsBytes()); err != nil {
		return err
	}
	if err := o.reserveSpools(); err != nil {
		return err
	}
	return o.device.mailbox.reserve(o.partialSize())
}

func (o *offload) alloc(size int64) (driver.Addr, error) {
	if size == 0 {
		return 0, nil
	}
	return o.call.scope.Alloc(o.device.memory, uint64(size))
}

// run launches the loop, and commits what it did if that counts.
func (o *offload) run() (*failure, error) {
	launchAll := o.parallel
	if o.reduces() {
		launchAll = o.reduce
	}
	r, err := launchAll()
	cancelled := o.call.ctx.Err()
	if err == nil || !errors.Is(err, cancelled) {
		cancelled = nil
	} else if err = o.device.Wait(); err == nil && o.mayDiscard() {
		err = cancelled // otherwise the writes of the launches so far count, as they do on the CPU
	}
	o.call.profile.lap(running)
	switch {
	case err != nil:
		return nil, err
	case r == nil:
	case r.Kind() == plan.Unfit:
		return nil, o.unfit(r)
	case r.discards():
		return nil, o.grow(r)
	case o.doubts(r):
		return nil, errSpeculated
	}
	defer o.call.profile.lap(fetching)
	f, err := o.commit(r)
	if err != nil {
		return nil, err
	}
	return f, cancelled
}

// doubts reports whether the plain loop might not have failed as the kernel did.
func (o *offload) doubts(r *report) bool { return r.Kind() != plan.Leave && o.speculates() }

func (o *offload) release() {
	scratch := []driver.Addr{o.frames, o.spill, o.partials, o.totals, o.heap, o.trays, o.pass.ledger}
	for _, s := range o.spools {
		scratch = append(scratch, s.addr)
	}
	for _, addr := range scratch {
		if addr != 0 {
			o.device.Free(addr)
		}
	}
	if o.stage != nil {
		o.stage.Discard()
		o.call.profile.moved(o.stage.BytesIn, o.stage.BytesOut)
	}
}
