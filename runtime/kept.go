package runtime

import (
	"bytes"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/memory"
	"github.com/gokernel/gokernel/runtime/plan"
)

// The host claims kept memory before it uses it: results are fetched, and copies
// on devices are dropped if it may write. It claims written memory again
// afterwards, since another goroutine's call may have sent it in between.

// enterHost claims kept values of these kinds for the host code that follows.
func (c *Call) enterHost(reads, writes plan.Kinds) error {
	defer c.profile.lap(fetching)
	c.written = writes
	return memory.ForHost(reads, writes)
}

// leaveHost ends a stretch of host code.
func (c *Call) leaveHost() error {
	c.profile.lap(hosting)
	return memory.ForHost(0, c.written)
}

// resumeHost is enterHost for the code after a kernel loop.
func (c *Call) resumeHost() error {
	if enclosingCalls.Load() > 0 {
		return c.enterHost(plan.AllKinds, plan.AllKinds)
	}
	return c.enterHost(c.plan.HostReads, c.plan.HostWrites)
}

// enclosingCalls counts the calls under way whose host part may call other stubs.
// Such code gets control back from an inner stub without passing through
// Call.Loop, so meanwhile no results are left on a device.
var enclosingCalls atomic.Int64

func (c *Call) mayCallStubs() bool { return c.plan.HostReads == plan.AllKinds }

// claimRegions claims what the iterations use.
func (e *execution) claimRegions() error {
	if e.someSlot(marshal.Follow) { // pointers in a region may lead anywhere
		var writes plan.Kinds
		if e.writes() {
			writes = plan.AllKinds
		}
		return memory.ForHost(plan.AllKinds, writes)
	}
	for _, root := range e.roots {
		if root.Lo == root.Hi {
			continue
		}
		if err := memory.ForHostRange(unsafe.Add(root.Ptr, root.Lo), root.Hi-root.Lo, root.Use&marshal.Write != 0); err != nil {
			return err
		}
	}
	return nil
}

// claimTargets claims the accumulators. It reports whether that changed any,
// in which case the stub has read stale starting values.
func (e *execution) claimTargets() (stale bool, err error) {
	for _, target := range e.work.targets() {
		p, size := pointee(target)
		contents := unsafe.Slice((*byte)(p), size)
		before := append(make([]byte, 0, 2*wordBytes), contents...)
		if err := memory.ForHostRange(p, size, true); err != nil {
			return false, err
		}
		stale = stale || !bytes.Equal(before, contents)
	}
	return stale, nil
}
