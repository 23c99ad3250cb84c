package runtime

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/memory"
	"github.com/gokernel/gokernel/runtime/plan"
)

// This file has the claims that the runtime makes by itself: between loops, and for what a loop does on the host.

// A standingClaim is the kinds of kept value that any of a stub's host code may read and
// write. It serves a stub that makes no other claims, and so can leave nothing else on a device.
type standingClaim struct{ reads, writes plan.Kinds }

// leaveHost ends a stretch of host code.
func (c *Call) leaveHost() error {
	c.profile.lap(hosting)
	c.host.settle()
	return c.host.takeError()
}

// resumeHost makes the standing claim, if there is one.
func (c *Call) resumeHost() error {
	if c.standing == nil {
		return nil
	}
	defer c.profile.lap(fetching)
	if c.standing.reads == plan.AllKinds {
		c.host.admitStranger()
	}
	c.host.note(c.emptyScope())
	c.host.claimKinds(c.scope.ForHost, c.standing.reads, c.standing.writes)
	return c.host.takeError()
}

// claimForPlainLoop claims all for a kernel loop that runs as it is written, with its ways out.
func (c *Call) claimForPlainLoop() {
	c.host.admitStranger()
	c.host.claimKinds(c.scope.ForHost, plan.AllKinds, plan.AllKinds)
	c.claimed()
}

// emptyScope fetches and frees what the call has left on its device.
func (c *Call) emptyScope() error {
	if c.device == nil && c.profile == nil && c.scope.Idle() {
		return nil
	}
	err := errors.Join(c.scope.Close(), c.release(c.crew...))
	c.profile.moved(c.scope.Moved())
	c.scope = memory.Scope{Once: true}
	c.scope.Time(c.profile.copyClock())
	return err
}

// close leaves memory as the caller expects it.
func (c *Call) close() error {
	c.endCourse()
	c.host.note(c.leaveHost())
	defer c.profile.lap(fetching)
	if strangers.Load() > 0 {
		c.host.note(c.scope.ForStranger(plan.AllKinds, plan.AllKinds))
	}
	return errors.Join(c.host.takeError(), c.emptyScope())
}

// reclaimVariables takes back the small variables that a kernel has used by address, for which stubs make no claims.
func (e *execution) reclaimVariables() error {
	for r := range e.roots {
		in := e.plan.Inputs[e.plan.Regions[r].Input]
		if in.Kind != plan.CapturedAddr {
			continue
		}
		switch variable := e.captured[in.Index]; reflect.TypeOf(variable).Elem().Kind() {
		case reflect.Array, reflect.Struct, reflect.Interface, reflect.Map, reflect.Func, reflect.Chan:
		default:
			p, size := pointee(variable)
			if err := e.call.scope.ForHostRange(p, size, true); err != nil {
				return err
			}
		}
	}
	return nil
}

// claimToRead claims bytes that the survey reads.
func (e *execution) claimToRead(p unsafe.Pointer, size int64) error {
	if e.call.scope.Idle() {
		return nil
	}
	return e.call.scope.ForHostRange(p, size, false)
}

// claimRegions claims what the iterations use.
func (e *execution) claimRegions() error {
	if e.call.scope.Idle() {
		return nil
	}
	h := Host{scope: &e.call.scope}
	e.claimRegionsBy(&h)
	return h.err
}

func (e *execution) claimRegionsBy(h *Host) {
	for _, filter := range e.filters {
		h.Appends(reflect.ValueOf(filter).Elem().Interface())
	}
	e.claimForCombiners(h)
	e.noteRelinks()
	if e.someSlot(marshal.Follow) { // pointers in a region may lead anywhere
		var writes plan.Kinds
		if e.someSlot(marshal.Write) {
			writes = plan.AllKinds
		}
		h.note(h.scope.ForHost(plan.AllKinds, writes))
	}
	for r := range e.roots {
		h.claimRoot(&e.roots[r])
	}
}

// noteRelinks tells kept values through which regions the iterations may store pointers.
func (e *execution) noteRelinks() {
	if e.plan.ScalarStores || !anyKept() {
		return
	}
	for _, root := range e.roots {
		if root.Lo < root.Hi && len(e.plan.Shapes[root.Shape].Slots) > 0 && (root.Use&marshal.Write != 0 || e.someSlot(marshal.Write)) {
			e.call.scope.Relinks(unsafe.Add(root.Ptr, root.Lo), root.Hi-root.Lo)
		}
	}
}

func (h *Host) claimRoot(root *marshal.Root) {
	if root.Lo < root.Hi {
		h.claim(extent{unsafe.Add(root.Ptr, root.Lo), root.Hi - root.Lo}, root.Use&marshal.Write != 0)
	}
}

// claimTargets claims the accumulators, and the variables of filters. It reports whether that changed any,
// in which case the stub has read stale starting values.
func (e *execution) claimTargets() (stale bool, err error) {
	if e.call.scope.Idle() {
		return false, nil
	}
	for _, target := range append(slices.Clip(e.work.targets()), e.filters...) {
		p, size := pointee(target)
		e.call.host.noteRelinks(extent{p, size}, target)
		contents := unsafe.Slice((*byte)(p), size)
		before := append(make([]byte, 0, 2*wordBytes), contents...)
		if err := e.call.scope.ForHostRange(p, size, true); err != nil {
			return false, err
		}
		stale = stale || !bytes.Equal(before, contents)
	}
	return stale, nil
}
