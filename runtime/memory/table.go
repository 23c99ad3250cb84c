package memory

import (
	"iter"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/marshal"
)

// A table says what memory may be on devices, and where. Its segments do not overlap.
type table struct {
	mu      sync.Mutex
	arrays  []*segment // of one part each; ordered by address
	bundles []*segment
	holders []*Device // those that have replicas, in the order for locking them
	clock   uint64    // counts uses

	// Summaries that are read without the lock, so that the common answer, "nothing to do", is a load or two.
	liveKinds  atomic.Uint32 // at least those of the segments that a write on the host would change
	dirtyKinds atomic.Uint32 // at least those of the segments that have dirty spans
}

func (t *table) segments() iter.Seq[*segment] {
	return func(yield func(*segment) bool) {
		for _, list := range [...][]*segment{t.arrays, t.bundles} {
			for _, s := range list {
				if !yield(s) {
					return
				}
			}
		}
	}
}

func (t *table) isEmpty() bool { return len(t.arrays)+len(t.bundles) == 0 }

// firstAfter returns the index of the first array that ends after an address.
func (t *table) firstAfter(address int64) int {
	return sort.Search(len(t.arrays), func(i int) bool { return t.arrays[i].parts[0].addresses().Hi > address })
}

// overlapping yields the parts that have some of the addresses.
func (t *table) overlapping(addresses span) iter.Seq[spot] {
	return func(yield func(spot) bool) {
		for i := t.firstAfter(addresses.Lo); i < len(t.arrays) && t.arrays[i].start() < addresses.Hi; i++ {
			if !yield(spot{t.arrays[i], 0}) {
				return
			}
		}
		for _, b := range t.bundles {
			for i := b.firstAfter(addresses.Lo); i < len(b.parts) && b.parts[i].start() < addresses.Hi; i++ {
				if !yield(spot{b, i}) {
					return
				}
			}
		}
	}
}

// find returns a part that has some of the addresses, if there is one, and whether it has them all.
func (t *table) find(addresses span) (s spot, all bool) {
	for s := range t.overlapping(addresses) {
		return s, common(s.addresses(), addresses) == addresses
	}
	return spot{}, false
}

// sections returns what the table has of some addresses, with a section for each segment.
func (t *table) sections(addresses spanSet) (sections []section) {
	for _, a := range addresses {
		for s := range t.overlapping(a) {
			if s.index >= len(sections) || sections[s.index].segment != s.segment {
				s.index, sections = len(sections), append(sections, section{segment: s.segment})
			}
			sections[s.index].spans.extend(s.spanOf(a))
		}
	}
	return sections
}

// add enters a segment that overlaps no other.
func (t *table) add(s *segment) {
	s.table, s.lastUse = t, t.clock
	if s.isBundle() {
		t.bundles = append(t.bundles, s)
	} else {
		t.arrays = slices.Insert(t.arrays, t.firstAfter(s.start()), s)
	}
}

// remove takes segments out, and frees their replicas, whose devices must be locked.
func (t *table) remove(sections ...section) {
	if len(sections) == 0 {
		return
	}
	for _, s := range sections {
		for len(s.replicas) > 0 {
			s.replicas[0].free()
		}
		s.table = nil
	}
	removed := func(s *segment) bool { return s.table == nil }
	t.arrays, t.bundles = slices.DeleteFunc(t.arrays, removed), slices.DeleteFunc(t.bundles, removed)
}

// retire fetches whole segments and removes them. After an error they stay.
func (t *table) retire(count *traffic, wholes ...section) error {
	err := fetch(wholes, count)
	if err == nil {
		t.remove(wholes...)
	}
	return err
}

// summarise makes the summaries exact.
func (t *table) summarise() {
	var live, dirty marshal.Kinds
	for s := range t.segments() {
		if len(s.zero) > 0 {
			live |= s.kinds
		}
		for _, r := range s.replicas {
			if len(r.valid) > 0 || r.links != nil {
				live |= s.kinds
			}
			if len(r.dirty) > 0 {
				dirty |= s.kinds
			}
		}
	}
	t.liveKinds.Store(uint32(live))
	t.dirtyKinds.Store(uint32(dirty))
}

// note adds kinds to a summary.
func note(summary *atomic.Uint32, kinds marshal.Kinds) {
	if marshal.Kinds(summary.Load())&kinds != kinds {
		summary.Or(uint32(kinds))
	}
}
