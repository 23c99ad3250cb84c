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

// An offload is one attempt at an execution, or at a part of one, on a device.
type offload struct {
	*execution
	stretch
	part    *part      // nil if the stretch is the whole loop, with the call's own memory
	plan    *plan.Loop // with the kernels that this attempt launches
	device  *device
	room    *room
	program driver.Program
	stage   *memory.Stage
	shaper  grid.Shaper
	tables  []grid.Table
	stream  *stream // nil unless the loop runs in pieces
	pacer   pacer
	counted int // the iterations that it has added to the meter

	fast  bool // all Guards hold
	dense bool // some memory counts as wholly written, so nothing counts if the loop stops half-way

	frames, spill, partials, totals, heap, trays driver.Addr // 0 if not needed

	spools []spool // one for each filter
	pass   onePass

	results []marshal.Result // what comes back besides the loop's writes

	progress
}

// A declined error leaves all that the loop reads as it was, so the CPU can still run it.
type declined struct{ error }

func (d declined) Unwrap() error { return d.error }

// onDevice runs the iterations on the call's device or devices, and brings their writes back.
func (e *execution) onDevice() (*failure, error) {
	if e.call.choice.IsList() {
		return e.onCrew()
	}
	f, err := e.offload(e.call.device, nil)
	if large, ok := errors.AsType[tooLarge](err); ok {
		f, err = e.inParts(large)
		return f, afterRetry(large, err)
	}
	return f, err
}

// offload runs a part of the loop on a device or, if p is nil, all of it.
// An attempt that runs out of heap or stack leaves no trace, and is repeated with more.
func (e *execution) offload(d *device, p *part) (f *failure, err error) {
	d.memory.Lock()
	defer d.memory.Unlock()
	e.call.profile.lap(waiting)

	s := stretch{0, e.iterations}
	if p != nil {
		s = p.stretch
	}
	room := d.roomFor(e, s.length())
	for {
		o := offload{execution: e, stretch: s, part: p, plan: e.planOn(d.info), device: d, room: &room}
		if f, err = o.attempt(); err != nil {
			o.ran(-o.counted)
		} else if f == nil && (p == nil || p.terms == nil) {
			o.ran(s.length() - o.counted)
		}
		if err != errCramped {
			break
		}
		e.work.forget()
	}
	if err != nil {
		return nil, room.advise(fmt.Errorf("on %s: %w", d.name, err), s)
	}
	d.remember(e.plan, room)
	return f, nil
}

func (o *offload) attempt() (*failure, error) {
	defer o.release()
	if err := o.setUp(); err != nil {
		return nil, o.judge(err)
	}
	f, err := o.run()
	return f, o.judge(err)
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
	if row := o.row(); !o.mayFail() && !discardable && o.lo%row == 0 && o.hi%row == 0 {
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
	if o.part == nil {
		o.planOnePass()
	}
	return o.device.mailbox.reset()
}

func (e *execution) schema() marshal.Schema {
	known := e.captured
	if e.exit != nil {
		known = append(slices.Clip(known), e.exit)
	}
	return marshal.Schema{Shapes: e.plan.Shapes, Types: e.plan.Types, Funcs: e.plan.Funcs, Known: known, ScalarStores: e.plan.ScalarStores}
}

func (o *offload) reserveScratch() (err error) {
	o.shaper = grid.Shaper{Device: o.device.info, Threads: o.room.threads, Stack: o.room.stack}
	var spilled int
	for _, k := range o.plan.Kernels() {
		o.shaper.Reserve(k, o.length()*threadsOf(k), o.reduces() || k.Team)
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
	if o.isPrescanned() {
		o.totals = o.part.totals
	} else if o.totals, err = o.alloc(o.totalsBytes()); err != nil {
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
	switch {
	case o.part != nil && o.part.terms != nil:
		launchAll = o.sumPart
	case o.reduces():
		launchAll = o.reduce
	}
	r, err := launchAll()
	cancelled := o.call.ctx.Err()
	if err == nil || !errors.Is(err, cancelled) {
		cancelled = nil
	} else if err = o.device.Wait(); err == nil && (o.dense || o.mayDiscard()) {
		o.stage.Discard() // otherwise the writes of the launches so far count, as they do on the CPU
		err = cancelled
	}
	if o.stream != nil {
		o.call.profile.lap(overlapping)
	} else {
		o.call.profile.lap(running)
	}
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
	if o.part != nil && o.part.terms != nil {
		return nil, cancelled // terms write nothing
	}
	defer o.call.profile.lap(fetching)
	f, err := o.commit(r, cancelled != nil)
	if err != nil {
		return nil, err
	}
	return f, cancelled
}

// doubts reports whether the plain loop might not have failed as the kernel did.
func (o *offload) doubts(r *report) bool {
	return r.Kind() != plan.Leave && o.speculates() || o.mustSucceed()
}

func (o *offload) release() {
	scratch := []driver.Addr{o.frames, o.spill, o.partials, o.heap, o.trays, o.pass.ledger}
	if !o.isPrescanned() {
		scratch = append(scratch, o.totals)
	}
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
