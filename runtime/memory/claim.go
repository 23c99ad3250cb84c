package memory

import (
	"slices"

	"github.com/gokernel/gokernel/marshal"
)

// Host code claims memory before it uses it: results are fetched, and what it may write is sent again when a device next needs it.

// claimKinds claims all values of some kinds, but for private ones if the code is a stranger to them.
func (t *table) claimKinds(reads, writes marshal.Kinds, stranger bool, count *traffic) error {
	if t.dirtyKinds.Load()&uint32(reads|writes) == 0 && t.liveKinds.Load()&uint32(writes) == 0 {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	ofKinds := func(kinds marshal.Kinds) (sections []section) {
		for s := range t.segments() {
			if s.kinds&kinds != 0 && (!stranger || !s.private) {
				sections = append(sections, s.whole())
			}
		}
		return sections
	}
	if err := t.fetchLocking(func() []section { return ofKinds(reads | writes) }, count); err != nil {
		return err
	}
	for _, s := range ofKinds(writes) {
		s.invalidate(writes)
	}
	t.summarise()
	return nil
}

// claimRange claims some addresses.
func (t *table) claimRange(addresses span, write bool, count *traffic) error {
	if t.dirtyKinds.Load() == 0 && (!write || t.liveKinds.Load() == 0) {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isDirty(addresses) {
		defer unlockAll(t.lockDevices(nil))
		sections := t.sections(spanSet{addresses})
		for i := range sections {
			sections[i].lookAhead()
		}
		if err := fetch(sections, count); err != nil {
			return err
		}
	}
	if write {
		t.invalidate(spanSet{addresses})
	}
	return nil
}

func (t *table) isDirty(addresses span) bool {
	for s := range t.overlapping(addresses) {
		if slices.ContainsFunc(s.replicas, func(r *replica) bool { return r.dirty.meets(s.spanOf(addresses)) }) {
			return true
		}
	}
	return false
}

func (t *table) invalidate(addresses spanSet) {
	for _, s := range t.sections(addresses) {
		s.invalidate(allKinds)
	}
}

// lookAhead widens a section more each time that the host asks for a little
// of its results, so that a loop over all elements does not wait for each.
func (s *section) lookAhead() {
	const exactProbes, firstWindow, maxDoublings = 8, 256, 20
	for _, r := range s.replicas {
		if !slices.ContainsFunc(s.spans, r.dirty.meets) {
			continue
		}
		if r.probes++; r.probes > exactProbes {
			window := int64(firstWindow) << min(r.probes-exactProbes, maxDoublings)
			lo := s.spans[0].Lo &^ (window - 1)
			s.spans.add(spanSet{{Lo: lo, Hi: lo + window}})
		}
	}
}

// fetchLocking fetches sections, waiting for devices only if there is something
// to fetch. The table may change during that wait, so they are chosen by a function.
func (t *table) fetchLocking(sections func() []section, count *traffic) error {
	if !slices.ContainsFunc(sections(), section.isDirty) {
		return nil
	}
	defer unlockAll(t.lockDevices(nil))
	return fetch(sections(), count)
}
