package memory

import (
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/plan"
)

// ForHost prepares for host code that may read and write any value of the given
// kinds. It fetches the kept values that have one of them, and those that may be
// written are sent again when a device next needs them.
func ForHost(reads, writes plan.Kinds) error {
	t := &residents
	if t.dirtyKinds.Load()&uint32(reads|writes) == 0 && t.validKinds.Load()&uint32(writes) == 0 {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.fetchLocking(func() []section { return t.ofKinds(reads | writes) }); err != nil {
		return err
	}
	invalidate(t.ofKinds(writes)...)
	t.dirtyKinds.And(^uint32(reads | writes))
	t.validKinds.And(^uint32(writes))
	return nil
}

// ForHostRange is ForHost for code that reads, and may also write, only the size bytes at p.
func ForHostRange(p unsafe.Pointer, size int64, write bool) error {
	t := &residents
	if size <= 0 || t.dirtyKinds.Load() == 0 && (!write || t.validKinds.Load() == 0) {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	sections := func() []section { return t.appendSections(nil, extent{p, size}) }
	if err := t.fetchLocking(sections); err != nil {
		return err
	}
	if write {
		invalidate(sections()...)
	}
	return nil
}

// ofKinds returns the segments with replicas that have one of the kinds.
func (t *table) ofKinds(kinds plan.Kinds) (sections []section) {
	for _, seg := range t.segments {
		if seg.kinds&kinds != 0 && len(seg.replicas) > 0 {
			sections = append(sections, seg.whole())
		}
	}
	return sections
}

func (s *segment) whole() section { return section{s, spanSet{{Hi: s.size}}} }

// fetchLocking fetches sections, waiting for devices only if there is something
// to fetch. The table may change during that wait, so they are chosen by a function.
func (t *table) fetchLocking(sections func() []section) error {
	if !slices.ContainsFunc(sections(), section.isDirty) {
		return nil
	}
	defer unlockAll(t.lockDevices(nil))
	return fetch(sections(), new(traffic))
}
