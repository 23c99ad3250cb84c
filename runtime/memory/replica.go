package memory

import (
	"errors"
	"slices"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
)

// A replica is a segment's place on one device.
type replica struct {
	segment    *segment
	allocation *allocation
	offset     uint64 // in the allocation
	padding    uint64 // the unused bytes before it
	lastStage  uint64 // the device's latest stage that used it

	valid, dirty spanSet
}

// An allocation holds one large replica, or small ones that were first needed together.
type allocation struct {
	device   *Device
	base     driver.Addr
	size     uint64
	replicas int
}

func (r *replica) addr() uint64    { return uint64(r.allocation.base) + r.offset }
func (r *replica) device() *Device { return r.allocation.device }

// on returns the segment's replica on d, or nil.
func (s *segment) on(d *Device) *replica {
	for _, r := range s.replicas {
		if r.device() == d {
			return r
		}
	}
	return nil
}

func (s section) hasReplicas() bool { return len(s.replicas) > 0 }

// isDirty reports whether a device has the only copy of some of the section.
func (s section) isDirty() bool { return s.isDirtyBeyond(nil) }

// isDirtyBeyond is isDirty for all devices but one.
func (s section) isDirtyBeyond(except *Device) bool {
	return slices.ContainsFunc(s.replicas, func(r *replica) bool {
		return r.device() != except && len(s.spans.intersect(r.dirty)) > 0
	})
}

// invalidate notes that the devices' copies of the sections are out of date. It spares what is dirty.
func invalidate(sections ...section) {
	for _, s := range sections {
		for _, r := range s.replicas {
			r.valid.remove(s.spans.minus(r.dirty))
		}
	}
}

// forget drops the replica's copy of some spans, even if it is the only one.
func (r *replica) forget(spans spanSet) {
	r.valid.remove(spans)
	r.dirty.remove(spans)
}

// sharedSize bounds an allocation of small replicas, and so the memory that the last of them can hold up.
const sharedSize = 4 << 20

// replicate gives segments, which have none there, replicas on the stage's device.
func (t *table) replicate(s *Stage, segments []*segment) error {
	for len(segments) > 0 {
		shared := &allocation{device: s.device}
		var replicas []*replica
		for _, seg := range segments {
			large := marshal.Direct(seg.size)
			if len(replicas) > 0 && (large || shared.size+uint64(seg.size) > sharedSize) {
				break
			}
			// As marshal does, keep the host's alignment, and keep each end apart from the next start.
			offset := shared.size + (uint64(seg.start())-shared.size)%16
			r := &replica{segment: seg, allocation: shared, offset: offset, lastStage: s.device.stages}
			if len(replicas) > 0 {
				r.padding = offset - shared.size + 1
			}
			replicas = append(replicas, r)
			shared.size = offset + uint64(seg.size) + 1
			if large {
				break
			}
		}
		var err error
		if shared.base, err = t.allocate(s, shared.size); err != nil {
			return err
		}
		shared.replicas = len(replicas)
		s.device.allocations++
		t.holders = withDevice(t.holders, s.device)
		for _, r := range replicas {
			r.segment.replicas = append(r.segment.replicas, r)
		}
		segments = segments[len(replicas):]
	}
	return nil
}

// allocate reserves memory on the stage's device, making room if it must.
func (t *table) allocate(s *Stage, size uint64) (driver.Addr, error) {
	addr, err := s.device.driver.Alloc(size)
	if errors.Is(err, driver.ErrOutOfMemory) {
		return t.evictFor(s, size)
	}
	return addr, err
}

// evictFor moves the kept values that a stage does not use back to the host, and then allocates.
func (t *table) evictFor(s *Stage, size uint64) (driver.Addr, error) {
	var idle []transfer
	for _, seg := range t.segments {
		if r := seg.on(s.device); r != nil && r.lastStage != s.device.stages {
			idle = append(idle, transfer{r, slices.Clone(r.dirty)})
		}
	}
	if err := download(idle, &s.traffic); err != nil {
		return 0, err
	}
	for _, x := range idle {
		t.drop(x.replica)
	}
	return s.device.driver.Alloc(size)
}

// drop frees a replica, whose device must be locked.
func (t *table) drop(r *replica) {
	r.segment.replicas = slices.DeleteFunc(r.segment.replicas, func(other *replica) bool { return other == r })
	a := r.allocation
	if a.replicas--; a.replicas > 0 {
		return
	}
	a.device.driver.Free(a.base)
	if a.device.allocations--; a.device.allocations == 0 {
		t.holders = withoutDevice(t.holders, a.device)
	}
}
