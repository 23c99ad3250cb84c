package runtime

import (
	"errors"
	"math"
	"reflect"
	"unsafe"
)

// Fused offers the device a loop whose every iteration is one of each of several kernel loops, and reports whether it
// ran. If not, nothing has changed, and the stub runs those loops one after another. Describe gives no CPU path.
//
// The order of the iterations cannot be seen if none can fail and no two meet. Nobody has promised
// that of a fused loop, so it runs only if both are proved.
func (c *Call) Fused(index int, describe func(*Loop)) bool {
	if c.device == nil || c.watch != nil || c.plan.Loops[index].General.Name == "" {
		return false
	}
	c.check(c.outcome.failed())
	c.check(c.leaveHost())
	c.check(c.ctx.Err())

	e := c.newExecution(index)
	defer e.recycle()
	ran, err := e.runFused(describe)
	_, isInOrder := errors.AsType[inOrder](err)
	if _, isDeclined := errors.AsType[declined](err); isInOrder || isDeclined || !ran && err == nil {
		return false
	}
	c.check(errors.Join(err, e.reclaimVariables(), c.resumeHost()))
	return true
}

func (e *execution) runFused(describe func(*Loop)) (ran bool, err error) {
	if err := e.prepare(describe); err != nil || e.iterations == 0 {
		return false, err
	}
	if err := e.survey(); err != nil || e.mayFail() || !e.isIndependent() {
		return false, err
	}
	e.call.profile.lap(hosting)
	if _, err := e.onDevice(); err != nil {
		return false, err
	}
	e.store()
	_, err = e.claimTargets()
	return true, err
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
	if c.device != nil {
		x := extentOf(slice, reflect.Value.Cap)
		c.scope.Drop(x.p, x.size)
	}
}
