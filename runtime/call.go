package runtime

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/runtime/batch"
	"github.com/gokernel/gokernel/runtime/check"
	"github.com/gokernel/gokernel/runtime/choice"
	"github.com/gokernel/gokernel/runtime/footprint"
	"github.com/gokernel/gokernel/runtime/memory"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Call is one call of a stub.
type Call struct {
	ctx     context.Context
	plan    *plan.Func
	choice  choice.Device
	device  *device      // nil on the CPU
	crew    []*Call      // one for each device, if choice is a list
	unfit   string       // why plan describes no loops, if it does not
	profile *profile     // nil unless one is asked for
	watch   *check.Watch // nil unless GOKERNEL_CHECK is set

	understudy *understudy // for the next loop, if a list of devices has the CPU

	outcome  *outcome
	own      outcome // which that is, unless Enter has made the call
	detached bool    // no End would recover its panic, so it goes on after an error

	scope    memory.Scope // what the call has left on its device
	host     Host
	standing *standingClaim   // nil if the stub makes claims of its own
	private  []footprint.Span // the addresses that Private has been given
	made     map[int][]extent // the memory that Recycle watches, by statement
	course   *course          // nil until auto has had to weigh a loop
}

// An outcome is shared with the calls that Enter makes, which may be on other goroutines.
type outcome struct {
	ctx    context.Context         // the stub's
	ended  atomic.Bool             // the stub has returned, or is about to
	warned atomic.Bool             // of an error after that
	raised atomic.Pointer[failure] // the kernel's panic that was raised last
	err    atomic.Pointer[error]   // what ended the call early, whether or not the host part recovered
}

func (o *outcome) failed() error {
	if err := o.err.Load(); err != nil {
		return *err
	}
	return nil
}

// Begin starts a call, which must be finished by a deferred End unless there is an error.
func Begin(ctx context.Context, f *plan.Func) (*Call, error) {
	if f.Unfit != "" {
		return BeginUnfit(ctx, f.Name, f.Unfit)
	}
	if f.Linker != nil {
		link(f)
	}
	return begin(&Call{ctx: ctx, plan: f})
}

var linked sync.Map // from a *plan.Func to its *sync.Once

func link(f *plan.Func) {
	once, ok := linked.Load(f)
	if !ok {
		once, _ = linked.LoadOrStore(f, new(sync.Once))
	}
	once.(*sync.Once).Do(f.Linker.Link)
}

// BeginUnfit is Begin for a call that has no kernels, for the reason given.
// It fails on a named device, and elsewhere its loops run as they are written.
func BeginUnfit(ctx context.Context, name, reason string) (*Call, error) {
	f := &plan.Func{Name: name, HostReads: plan.AllKinds, HostWrites: plan.AllKinds}
	return begin(&Call{ctx: ctx, plan: f, unfit: reason})
}

func begin(c *Call) (_ *Call, err error) {
	c.own.ctx = c.ctx
	c.outcome, c.host.scope, c.scope.Once = &c.own, &c.scope, c.plan.Once
	if c.watch = check.WatchOf(c.ctx); !c.watch.IsWitness() {
		c.profile, err = newProfile(c.ctx, c.plan.Name)
		c.scope.Time(c.profile.copyClock())
	}
	if err == nil {
		err = c.open()
	}
	if err != nil {
		c.host.settle()
		return nil, c.finish(c.wrap(err))
	}
	return c, nil
}

// open finds the device.
func (c *Call) open() (err error) {
	if c.choice, err = choice.Of(c.ctx); err != nil {
		return err
	}
	c.profile.setDevice(c.choice)
	if _, err := memoryLimit(); err != nil {
		return err
	}
	if err := c.ctx.Err(); err != nil {
		return err
	}
	if c.choice.IsList() {
		if err := c.hire(); err != nil {
			return err
		}
	}
	switch c.choice.Kind {
	case choice.CUDA, choice.OpenCL:
		if c.unfit != "" {
			return c.errUnfit()
		}
		if c.device, err = installed.named(c.choice); err != nil {
			return err
		}
	case choice.Auto:
		c.profile.setDevice(choice.Device{Kind: choice.CPU, Index: choice.First})
		if c.unfit == "" && !c.chooses() {
			c.device = installed.preferred()
		}
		if c.device != nil {
			c.profile.setDevice(c.device.name)
		}
	}
	c.profile.lap(opening)
	if c.plan.Version < plan.Version2 {
		c.standing = &standingClaim{c.plan.HostReads, c.plan.HostWrites}
	}
	return c.resumeHost()
}

// End finishes a call. It must be deferred directly, because it recovers. It sets
// *err to the device's or the context's error, or else to a *gokernel.PanicError, if there is one.
func (c *Call) End(err *error) {
	c.fail(c.close())
	value := recover()
	c.fail(c.claimPanic(value))
	c.outcome.ended.Store(true)
	c.watch.Ended(c.outcome.failed(), value)
	switch {
	case c.outcome.failed() != nil:
		*err = c.outcome.failed()
	case value != nil:
		*err = c.panicError(value)
	}
	*err = c.finish(*err)
}

// Enter starts a call of a func literal with kernel loops, which unknown code or another
// goroutine may have made. It has its own data on the device, until a deferred Leave.
//
// On another goroutine, or after End, the call is detached. Unwinding it would end the process or
// strand those who wait for it, and code that follows a skipped loop might panic or never end. So it
// only records errors, and runs every loop: on its device if it can, and else as it is written.
func (c *Call) Enter() *Call {
	inner := &Call{ctx: c.ctx, plan: c.plan, choice: c.choice, device: c.fixedDevice(), unfit: c.unfit, profile: c.profile, watch: c.watch, outcome: c.outcome}
	if c.outcome.ended.Load() {
		inner.ctx, inner.detached = context.Background(), true
	} else if !isAboveStub() { // its loops must not stop half-way
		inner.ctx, inner.detached = context.WithoutCancel(c.ctx), true
	}
	inner.host.scope = &inner.scope
	inner.scope.Time(c.profile.copyClock())
	if inner.standing = c.standing; inner.standing != nil {
		inner.ClaimAll()
	}
	return inner
}

// Leave finishes what Enter started.
func (c *Call) Leave() { c.check(c.close()) }

// finish writes the profile. The function's own error comes back as it is.
func (c *Call) finish(err error) error {
	if profileErr := c.profile.write(err); profileErr != nil && err == nil {
		return c.wrap(profileErr)
	}
	return err
}

// Loop runs the kernel loop with this index in the plan, and reports whether it
// did: if not, the stub runs the loop as it is written. Describe may be called
// more than once. If it panics, the plain loop is left to panic in its own time.
//
// A kernel's panic is raised again here. An error of the device or the context
// unwinds the stub by a panic too, unless the call is detached.
func (c *Call) Loop(index int, describe func(*Loop)) bool {
	c.enterLoop()

	var reason inOrder
	switch {
	case c.choice.Kind == choice.Seq:
		c.seekRaceOnly(index, describe)
	case c.unfit != "":
		reason = inOrder(c.unfit)
	default:
		e := c.newExecution(index)
		f, err := e.run(describe)
		c.understudy = nil
		if reason, _ = errors.AsType[inOrder](err); reason == "" && err != nil && c.detached {
			c.fail(err)
			reason = inOrder(err.Error())
		}
		if reason == "" {
			c.check(errors.Join(err, e.reclaimVariables(), c.resumeHost()))
			if e.recycle(); f != nil {
				c.raise(f)
			}
			return true
		}
		e.recycle()
	}
	c.refuseBatch()
	c.profile.leftToStub(index, reason)
	if reason != errClaimed {
		c.claimForPlainLoop()
	}
	return false
}

// enterLoop ends the host code before a loop, or unwinds the stub if the call cannot go on.
func (c *Call) enterLoop() {
	if c.course != nil {
		c.course.endPlain()
	}
	c.check(c.leaveHost())
	if o := c.outcome; !o.ended.Load() {
		c.check(o.failed())
		c.check(o.ctx.Err())
	}
}

// An inOrder is the reason why a loop is left to the stub.
type inOrder string

func (reason inOrder) Error() string { return string(reason) }

// check fails if err is not nil, and then unwinds the stub unless the call is detached.
func (c *Call) check(err error) {
	if c.fail(err); err != nil && !c.detached {
		panic(c.outcome.failed())
	}
}

// fail makes err the call's result, if it is the first that is not nil. The first that comes too late for that is printed.
func (c *Call) fail(err error) {
	if err == nil {
		return
	}
	o, wrapped := c.outcome, c.wrap(err)
	o.err.CompareAndSwap(nil, &wrapped)
	if o.ended.Load() && !errors.Is(err, o.ctx.Err()) && !o.warned.Swap(true) {
		fmt.Fprintf(os.Stderr, "%v (in a func literal that has outlived its stub)\n", wrapped)
	}
}

// wrap says whose error it is. The context's stays bare, for callers who compare it with ==.
func (c *Call) wrap(err error) error {
	if done := c.outcome.ctx.Err(); done != nil && errors.Is(err, done) {
		return done
	}
	_, isDeclined := errors.AsType[declined](err)
	return batch.General{Err: fmt.Errorf("gokernel: %s: %w", c.plan.Name, c.withRemedy(err)), Declined: isDeclined}
}
