package runtime

import (
	"errors"
	"math"
	"reflect"
	"unsafe"
)

// Fused offers the device a loop that stands for several, and reports whether it ran. Its every iteration is one of each
// of some neighbouring kernel loops, or one of a kernel loop and of loops inside that. If it has not run, nothing has
// changed, and the stub goes on to the kernel loops themselves. Describe gives no CPU path.
//
// The order of the iterations cannot be seen if none can fail and no two meet. Nobody has promised
// that of a fused loop, so it runs only if both are proved.
func (c *Call) Fused(index int, describe func(*Loop)) bool {
	if !c.mayOffload() || c.watch != nil || c.plan.Loops[index].General.Name == "" {
		return false
	}
	c.enterLoop()

	e := c.newExecution(index)
	defer e.recycle()
	ran, err := e.runFused(describe)
	_, isInOrder := errors.AsType[inOrder](err)
	if _, isDeclined := errors.AsType[declined](err); isInOrder || isDeclined || !ran && err == nil {
		return false
	}
	c.check(errors.Join(err, e.reclaimVariables(), c.resumeHost()))
	return ran
}

func (e *execution) runFused(describe func(*Loop)) (ran bool, err error) {
	if err := e.prepare(describe); err != nil || e.iterations == 0 || e.isNarrow() {
		return false, err
	}
	if err := e.survey(); err != nil || e.short || e.mayFail() || !e.isIndependent() {
		return false, err
	}
	if e.yieldsToCPU() {
		return false, nil
	}
	p, err := e.choose(true)
	if p.device == nil {
		return false, err
	}
	began := e.call.profile.lap(hosting)
	e.attend()
	defer e.meter.stop()
	if _, err := e.onDevice(); err != nil {
		if _, ok := errors.AsType[declined](err); ok {
			e.refused(&p, err)
		}
		return false, err
	}
	e.review(&p, began, nil, nil)
	if err := e.store(); err != nil {
		return false, err
	}
	e.meter.finish()
	_, err = e.claimTargets()
	return true, err
}

// isNarrow reports whether a nest's outermost axis fills a device by itself, and the others would not fill half a warp.
func (e *execution) isNarrow() bool {
	const manyRows, halfWarp = 1 << 16, 16
	rows := e.axes[0].count
	return len(e.axes) > 1 && rows >= manyRows && e.iterations/rows < halfWarp
}

// isIndependent reports whether no iteration can touch what another writes, or what the host has read for them all.
func (e *execution) isIndependent() bool {
	for r := range e.plan.Regions {
		for _, l := range e.loads {
			if e.footprint.Writes(r, l.Span) {
				return false
			}
		}
	}
	return e.footprint.Independent()
}

// MakeLength stands for make(S, n), whose panics it has, where a fused loop may need only the length.
func MakeLength[S ~[]E, E any](n int) []struct{} {
	if size := max(int64(unsafe.Sizeof(*new(E))), 1); int64(n) > min(maxBlank, math.MaxInt)/size {
		n = len(make(S, n))
	}
	return make([]struct{}, n)
}

// Forget says that nothing will read a private slice again.
func (c *Call) Forget(slice any) {
	if c.device != nil || !c.scope.Vacant() {
		x := extentOf(slice, reflect.Value.Cap)
		c.scope.Drop(x.p, x.size)
	}
}
