package runtime

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/batch"
	"github.com/gokernel/gokernel/runtime/choice"
	"github.com/gokernel/gokernel/runtime/footprint"
	"github.com/gokernel/gokernel/runtime/plan"
)

// An execution is one run of a kernel loop.
type execution struct {
	Loop
	call       *Call
	index      int
	plan       *plan.Loop
	iterations int

	inputs    []input
	loads     []load
	bounds    []plan.Interval
	footprint footprint.Footprint
	roots     []marshal.Root // one for each Region
	views     []view
	guarded   bool   // there is a Fast kernel, and the Guards that stand for its checks hold
	meter     *meter // nil unless somebody wants to hear of its progress
	short     bool   // so its survey may be incomplete, and it runs on the CPU
	oneCore   bool   // the CPU is to use no more

	cpuContext context.Context // if it is not nil, it stands for the call's on the CPU, and may end sooner
}

// maxIterations is what a status word can number.
const maxIterations = 1 << 47

// run runs the loop and assigns its accumulators, counters and exit record. It returns
// the panic of an iteration, if there is one. The error is an inOrder if the loop is left to the stub.
func (e *execution) run(describe func(*Loop)) (f *failure, err error) {
	if err := e.prepare(describe); err != nil {
		return nil, err
	}
	if e.iterations > 0 {
		if err := e.survey(); err != nil {
			return nil, err
		}
		if err := e.seekRace(); err != nil {
			return nil, err
		}
		e.attend()
		defer e.meter.stop()
		if e.plan.Fold.Speculates {
			err = e.placeFallible()
		} else if f, err = e.place(); err == nil {
			err = e.store()
		}
		if err == nil {
			_, err = e.claimTargets()
		}
		if err != nil {
			return nil, err
		}
		if f == nil {
			e.meter.finish()
		}
	}
	e.call.watch.Ran(e.index, e.iterations, e.call.device != nil, f != nil)
	e.finishCounters(f)
	if f != nil && f.left {
		if e.exit != nil {
			reflect.ValueOf(e.exit).Elem().Set(reflect.ValueOf(f.value).Elem())
		}
		return nil, nil
	}
	return f, nil
}

// prepare has the stub describe the loop, and counts its iterations.
func (e *execution) prepare(describe func(*Loop)) error {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		return inOrder("plans describe the memory of 64-bit machines only")
	}
	if e.plan.InOrder != "" {
		return inOrder(e.plan.InOrder)
	}
	for {
		if panics(func() { describe(&e.Loop) }) {
			return inOrder("the loop's bounds or accumulators cannot be evaluated beforehand")
		}
		if e.inOrder != "" {
			return inOrder(e.inOrder)
		}
		stale, err := e.claimTargets()
		if err != nil {
			return err
		}
		if !stale {
			return e.count()
		}
		e.reset()
	}
}

// count multiplies the lengths of the axes.
func (e *execution) count() error {
	if slices.ContainsFunc(e.axes, func(a axis) bool { return a.count == 0 }) {
		return nil
	}
	e.iterations = 1
	for _, a := range e.axes {
		if int64(a.count) > maxIterations/int64(e.iterations) {
			return inOrder("the iterations are too many to number")
		}
		e.iterations *= a.count
	}
	return nil
}

func panics(f func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	f()
	return false
}

// place runs the iterations on the device that is chosen for them, or else on the CPU.
func (e *execution) place() (f *failure, err error) {
	p, err := e.choose(false)
	if err != nil {
		return nil, err
	}
	began := e.call.profile.lap(hosting)
	defer func() { e.review(&p, began, f, err) }()
	if p.lead > 0 {
		if f, err = e.leadOnCPU(&p); p.device == nil {
			return f, err
		}
	}
	onCPU := p.device == nil
	if !onCPU {
		f, err = e.onDevice()
		if collectErr := e.collectTallies(); collectErr != nil {
			return nil, collectErr
		}
		if _, ok := errors.AsType[declined](err); ok && e.call.choice.Kind == choice.Auto {
			e.call.profile.ranOnCPU(e.index, err)
			e.refused(&p, err)
			if e.work.forget(); p.resume != nil && !errors.Is(err, errTorn) {
				p.resume()
			}
			onCPU = true
		}
	}
	if onCPU {
		f, err = e.onCPU(e.mustNotSpeculateOnCPU())
	}
	if errors.Is(err, errSpeculated) {
		e.work.forget()
		return e.onCPU(true)
	}
	return f, err
}

// errSpeculated says that an iteration failed, perhaps in an operand that the
// plain loop skips, and that the loop may be run again.
var errSpeculated = errors.New("a speculated iteration failed")

// store assigns the accumulators their results.
func (e *execution) store() error {
	h := &e.call.host // which claims what is written again, after the loop
	e.claimForCombiners(h)
	if err := h.takeError(); err != nil {
		return err
	}
	e.sequels.commit()
	e.work.store()
	return nil
}

// onCPU runs the iterations on all cores, or on one if serial is set.
func (e *execution) onCPU(serial bool) (f *failure, err error) {
	if e.mustRunSinglyOnCPU() {
		return nil, batch.ErrSingly
	}
	if err := e.claimForCPU(); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, e.claimForCPU()) }()
	e.call.profile.lap(fetching)
	s, exact := newSchedule(e.iterations, e.plan.General.Heavy), e.plan.Exact || !e.reduces()
	if serial || e.oneCore || e.plan.Prints || e.call.watch.OneCore() {
		s.workers = 1 // to keep the plain loop's order
	}
	s.repeatable = !exact && e.isRepeatableOnCPU()
	s = e.sequels.start(s, !e.plan.TermsWrite && !e.mayCallUnseen())
	if serial {
		return e.inSeries(s, exact)
	}
	return e.spread(s, exact)
}

func (e *execution) inSeries(s schedule, exact bool) (*failure, error) {
	const reason inOrder = "an operand may panic where the plain loop skips it"
	if len(e.histograms) > 0 {
		return nil, reason
	}
	defer e.call.profile.lap(hosting)
	e.call.profile.ranInOrder(e.index, reason)
	return e.work.serial(e.call.ctx, s, exact)
}

func (e *execution) spread(s schedule, exact bool) (f *failure, err error) {
	defer e.call.profile.lap(running)
	e.startHistograms(s.workers)
	defer func() { err = errors.Join(err, e.mergeHistograms()) }()
	f, err = e.work.spread(cmp.Or(e.cpuContext, e.call.ctx), s, exact)
	if f != nil && !f.left && e.speculates() {
		return nil, errSpeculated
	}
	return f, err
}

func (e *execution) reduces() bool { return e.plan.Fold.Name != "" }

func (e *execution) mayFail() bool {
	return e.plan.Fold.Fails || e.plan.General.Fails && (!e.guarded || e.plan.Fast.Fails)
}

// speculates reports whether a failure would leave it in doubt what should have run.
func (e *execution) speculates() bool {
	return e.plan.General.Speculates && e.mayFail() || e.mustSucceed()
}

// mayDiscard reports whether a device may turn out to lack the room or the code for the loop once it runs.
func (e *execution) mayDiscard() bool {
	p := e.plan
	return p.Heap || p.Recursive || p.Unfit || len(p.Types)+len(p.Funcs) > 0
}

// writes reports whether an iteration may print, or write anything but its accumulators.
func (e *execution) writes() bool {
	return e.plan.Prints || len(e.histograms) > 0 || e.someSlot(marshal.Write) ||
		slices.ContainsFunc(e.roots, func(root marshal.Root) bool { return root.Use&marshal.Write != 0 })
}

// someSlot reports whether the loop makes this use of a pointer that it finds in memory.
func (e *execution) someSlot(use marshal.Use) bool {
	return slices.ContainsFunc(e.plan.Shapes, func(shape marshal.Shape) bool {
		return slices.ContainsFunc(shape.Slots, func(slot marshal.Slot) bool { return slot.Use&use != 0 })
	})
}

// finishCounters leaves the counters that outlive the loop as the plain loop would.
func (e *execution) finishCounters(f *failure) {
	inner := e.iterations
	for _, a := range e.axes {
		reached := a.count
		if f != nil {
			inner /= a.count
			reached = f.iteration / inner % a.count
		}
		if a.finally != nil {
			a.finally(reached)
		}
		if a.count == 0 {
			return
		}
	}
}
