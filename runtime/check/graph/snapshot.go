package graph

import (
	"math"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/plan"
)

// A Snapshot is all that a function can reach, as it was before a call.
// Its pointers are still those of the caller's memory.
type Snapshot struct {
	*walker
	args    []Root
	regions []*region
}

// Take makes a snapshot, or says why the function must not run on one.
func Take(c *plan.Conduct, args []Root) (*Snapshot, error) {
	s := &Snapshot{walker: newWalker(c), args: args}
	defer s.unlockAll()
	s.walk(args)
	s.regions = s.walker.regions()
	s.refuseLeaks()
	if s.obstacle != nil {
		return nil, s.obstacle
	}
	for _, r := range s.regions {
		if !r.sources.isConstant() {
			r.before = r.duplicate(r.at)
		}
	}
	return s, nil
}

// refuseLeaks looks for memory that cannot move but points to some that does, through which a copy would reach the original.
func (s *Snapshot) refuseLeaks() {
	for _, o := range s.objects {
		if o.source != argument || o.flat || o.table != nil || s.regionOf(o.at, 1).sources.moves() {
			continue
		}
		if !s.seen[visit{o.at, o.shape, o.count, readVariable, o.use}] && !s.seen[visit{o.at, o.shape, o.count, lentVariable, o.use}] {
			s.obstruct("%s overlaps what a package variable leads to", o.path(0))
		}
	}
}

// regionOf returns the region that has all of these bytes, or nil.
func (s *Snapshot) regionOf(p unsafe.Pointer, size uintptr) *region {
	e := extent{p, max(size, 1)}
	if found := overlapping(s.regions, e); len(found) == 1 && found[0].start() <= e.start() && e.end() <= found[0].end() {
		return found[0]
	}
	return nil
}

// Shared reports whether its worlds take turns with some of the caller's memory.
func (s *Snapshot) Shared() bool {
	for _, r := range s.regions {
		if r.sources.isShared() {
			return true
		}
	}
	for _, t := range s.tables {
		if t.sources.isShared() {
			return true
		}
	}
	return false
}

// Magnitude is that of the largest finite float that the function could read.
func (s *Snapshot) Magnitude() (largest float64) {
	for _, o := range s.objects {
		p := o.at
		if r := s.regionOf(p, 1); r != nil && r.before != nil {
			p = unsafe.Add(r.before, uintptr(p)-r.start())
		}
		o.visit(0, o.count, o.use, func(part *shape, at uintptr, u use) bool {
			floats, n := part.floats(unsafe.Add(p, at))
			for _, x := range floats[:n] {
				if x = math.Abs(x); u == named && x > largest && !math.IsInf(x, 0) {
					largest = x
				}
			}
			return true
		})
	}
	return largest
}
