package graph

import (
	"unsafe"

	"github.com/gokernel/gokernel/runtime/plan"
)

// A Reach is the memory that a function can get to without looking into a map.
type Reach struct {
	objects []*object
	regions []*region
}

// ReachOf walks from the arguments and package variables.
func ReachOf(c *plan.Conduct, args []Root) Reach {
	w := newWalker(c)
	w.shallow = true
	w.walk(args)
	return Reach{w.objects, w.regions()}
}

// A Shadow remembers the bytes of some memory. It never follows the pointers among them.
type Shadow struct{ patches []patch }

type patch struct {
	extent
	saved unsafe.Pointer
}

// NewShadow remembers all that is within reach.
func NewShadow(reach Reach) *Shadow {
	s := new(Shadow)
	for _, r := range reach.regions {
		s.patches = append(s.patches, patch{r.extent, unsafe.Pointer(&make([]uint64, r.size/8+1)[0])})
	}
	s.RefreshAll()
	return s
}

// RefreshAll remembers the bytes as they are now.
func (s *Shadow) RefreshAll() {
	for _, p := range s.patches {
		copyBytes(p.saved, p.at, p.size)
	}
}

// Refresh is RefreshAll for what is within reach.
func (s *Shadow) Refresh(reach Reach) {
	for _, r := range reach.regions {
		for _, p := range overlapping(s.patches, r.extent) {
			now, saved := p.clip(r.extent)
			copyBytes(saved, now.at, now.size)
		}
	}
}

// clip returns the part of the patch that e covers, and where it is saved.
func (p patch) clip(e extent) (now extent, saved unsafe.Pointer) {
	lo, hi := max(p.start(), e.start())-p.start(), min(p.end(), e.end())-p.start()
	return extent{unsafe.Add(p.at, lo), hi - lo}, unsafe.Add(p.saved, lo)
}

// Changed returns the first value within reach that is not as remembered, or nil. Got is what it is now.
func (s *Shadow) Changed(reach Reach) (found *Difference) {
	for _, o := range reach.objects {
		if o.spare || s.matches(extent{o.at, o.bytes()}) {
			continue
		}
		o.visit(0, o.count, o.use, func(part *shape, at uintptr, u use) bool {
			e := extent{unsafe.Add(o.at, at), part.size}
			if found != nil || u != named || s.matches(e) {
				return false
			}
			if !part.isComposite() {
				found = &Difference{o.path(at), part.show(e.at), "another"}
				if now, saved := overlapping(s.patches, e)[0].clip(e); part.flat && now == e {
					found.Want = part.show(saved)
				}
			}
			return true
		})
		if found != nil {
			break
		}
	}
	return found
}

func (s *Shadow) matches(e extent) bool {
	for _, p := range overlapping(s.patches, e) {
		if now, saved := p.clip(e); !sameBytes(now.at, saved, now.size) {
			return false
		}
	}
	return true
}
