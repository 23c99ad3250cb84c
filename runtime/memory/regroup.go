package memory

import (
	"cmp"
	"slices"
	"sort"

	"github.com/gokernel/gokernel/runtime/plan"
)

// A claim is memory that one Kept keeps.
type claim struct {
	extent
	kinds plan.Kinds
	owner *Kept
}

// group sorts claims, and returns a segment for each set of them that overlap.
// Claims that merely touch may be different Go objects, and stay apart.
func group(claims []claim) (segments []*segment) {
	slices.SortFunc(claims, func(a, b claim) int { return cmp.Compare(a.start(), b.start()) })
	var seg *segment
	first := 0
	for i, c := range claims {
		if seg == nil || c.start() >= seg.end() {
			seg, first = &segment{extent: c.extent}, i
			segments = append(segments, seg)
		}
		seg.size = max(seg.size, int64(c.end()-seg.start()))
		seg.kinds |= c.kinds
		seg.claims = claims[first : i+1 : i+1]
	}
	return segments
}

// regroup replaces the sections' segments by those that their claims make
// together with the added ones. A segment whose extent stays the same keeps its
// replicas. Any other goes back to the host, so their devices must be locked.
// If that fails, the only change is that segments without claims are gone.
func (t *table) regroup(old []section, added []claim) error {
	claims := added
	for _, s := range old {
		claims = append(claims, s.claims...)
	}
	segments := group(claims)

	var moving []section
	heirs := make([]*segment, len(old))
	for i, s := range old {
		j, found := slices.BinarySearchFunc(segments, s.start(), func(seg *segment, start uintptr) int {
			return cmp.Compare(seg.start(), start)
		})
		if found && segments[j].size == s.size {
			heirs[i] = segments[j]
		} else if len(s.claims) > 0 {
			moving = append(moving, s.whole())
		}
	}
	err := fetch(moving, new(traffic))
	if err == nil {
		for i, s := range old {
			if heirs[i] != nil {
				t.inherit(heirs[i], s.segment)
			}
			clear(s.claims) // other segments may hold on to the array
			s.claims = nil
		}
	} else {
		segments = nil
	}

	for _, s := range old {
		for len(s.claims) == 0 && len(s.replicas) > 0 {
			t.drop(s.replicas[0])
		}
	}
	if len(old) > 0 {
		t.segments = slices.DeleteFunc(t.segments, func(seg *segment) bool { return len(seg.claims) == 0 })
	}
	t.insert(segments)
	t.inUse.Store(len(t.segments) > 0)
	if len(t.segments) == 0 {
		t.validKinds.Store(0)
		t.dirtyKinds.Store(0)
	}
	return err
}

// inherit moves the replicas of old to heir, which has its extent but may have more kinds.
func (t *table) inherit(heir, old *segment) {
	heir.replicas, old.replicas = old.replicas, nil
	for _, r := range heir.replicas {
		r.segment = heir
		t.validKinds.Or(uint32(heir.kinds))
		t.dirtyKinds.Or(uint32(heir.kinds))
	}
}

// insert merges ordered segments into the table, from the back so that each old one moves once.
func (t *table) insert(segments []*segment) {
	unmoved := len(t.segments)
	t.segments = append(t.segments, segments...)
	for i, seg := range slices.Backward(segments) {
		at := sort.Search(unmoved, func(j int) bool { return t.segments[j].start() > seg.start() })
		copy(t.segments[at+i+1:], t.segments[at:unmoved])
		t.segments[at+i], unmoved = seg, at
	}
}
