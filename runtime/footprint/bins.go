package footprint

import "github.com/gokernel/gokernel/runtime/plan"

// A lattice holds all that an access may touch: size bytes at start plus any
// multiple of period. Unlike a pattern it needs no limits on the indexes, and tells the fields of structs apart.
type lattice struct{ start, period, size int64 }

var everywhere = lattice{period: 1, size: 1}

func newLattice(a *plan.Access, origin int64, bounds []plan.Interval) lattice {
	unknown := lattice{period: 1, size: a.Size}
	usable := func(bound int) bool {
		return bounds[bound].IsPoint() && -maxReach < bounds[bound].Lo && bounds[bound].Lo < maxReach
	}
	if !usable(a.Base) {
		return unknown
	}
	l := lattice{start: origin + bounds[a.Base].Lo, size: a.Size}
	for _, term := range a.Terms {
		if !usable(term.Scale) {
			return unknown
		}
		l.period = gcd(l.period, abs(bounds[term.Scale].Lo))
	}
	return l
}

// meets reports whether l and m may share a byte, given that the accesses' extents do.
func (l lattice) meets(m lattice) bool {
	period := gcd(l.period, m.period)
	if period == 0 {
		return true
	}
	ahead := ((m.start-l.start)%period + period) % period
	return ahead < l.size || period-ahead < m.size
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// binsInUse reports whether a histogram's bins may be touched by anything but
// updates of the same kind. Their terms are held back, so this counts within one iteration too.
func (f *Footprint) binsInUse() bool {
	return f.some(func(bin *access) bool {
		return bin.operator != plan.NoOperator && f.some(func(a *access) bool {
			alike := a.operator == bin.operator && a.lattice.size == bin.lattice.size
			return !alike && a.extent.Meets(bin.extent) && a.lattice.meets(bin.lattice)
		})
	})
}
