package footprint

import (
	"slices"

	"github.com/gokernel/gokernel/runtime/plan"
)

// A Dependence is a reason why iterations cannot run side by side.
type Dependence string

// The reasons.
const (
	None        Dependence = ""
	Overlapping Dependence = "slices or pointers overlap"
	Certain     Dependence = "an iteration touches what another one writes"
	Accumulates Dependence = "iterations may accumulate in one element"
	BinsInUse   Dependence = "a histogram's bins overlap other memory that the loop uses"
)

// Dependence looks for iterations that may meet in a byte which one of them writes.
//
// The author promises that there are none, but cannot speak for callers who
// pass overlapping arguments. So accesses through different regions must be
// proved apart, and those through one region are believed unless proved to meet.
// Updates must be proved apart in any case, since the promise leaves accumulations
// out. Atomic accesses may meet each other, and so may the updates of a histogram.
// If unchecked is set, only the Updates are examined.
func (f *Footprint) Dependence(unchecked bool) Dependence {
	switch {
	case !unchecked && f.binsInUse():
		return BinsInUse
	case !slices.ContainsFunc(f.axes[:], func(axis Axis) bool { return axis.Count > 1 }):
		return None
	case f.some(f.updatesMayMeet):
		return Accumulates
	case unchecked:
		return None
	}
	for i := range f.accesses {
		w := &f.accesses[i]
		if !w.write || w.operator != plan.NoOperator {
			continue
		}
		for j := range f.accesses {
			switch a := &f.accesses[j]; {
			case a.write && j < i, a.operator != plan.NoOperator, w.atomic && a.atomic, !w.extent.Meets(a.extent):
			case a.region == w.region:
				if f.mustMeet(w, a) {
					return Certain
				}
			case !f.apart(w, a):
				return Overlapping
			}
		}
	}
	return None
}

// updatesMayMeet reports whether a is an update that is not proved apart from itself or from another.
// Of two that move alike, it is enough that neither follows in the other's steps.
func (f *Footprint) updatesMayMeet(a *access) bool {
	return a.update && f.some(func(b *access) bool {
		if !b.update || b.region != a.region || !a.extent.Meets(b.extent) || f.apart(a, b) {
			return false
		}
		alike := a != b && a.strides == b.strides && slices.Equal(a.free, b.free)
		return !alike || f.trails(a, b)
	})
}

// apart reports whether a and b provably share no byte across iterations: in a
// pattern wide enough for both, an address determines every counter.
func (f *Footprint) apart(a, b *access) bool {
	if !a.known || !b.known || a.strides != b.strides {
		return false
	}
	digits := append(make([]digit, 0, 8), a.free...)
	for _, d := range b.free {
		digits = addDigit(digits, d, func(a, b int64) int64 { return max(a, b) })
	}
	cell := a.cell.hull(b.cell)
	width, aboveCounter := cell.Hi-cell.Lo, false
	for _, d := range f.withCounters(digits, &a.pattern) {
		aboveCounter = aboveCounter || d.counter
		if aboveCounter && d.stride < width {
			return false
		}
		width += d.stride * d.steps
	}
	return true
}

// mustMeet reports whether a and b provably share a byte across iterations.
func (f *Footprint) mustMeet(a, b *access) bool {
	return a.regular() && b.regular() && f.trails(a, b)
}

// trails reports whether a, some steps along its pattern, touches a byte with which b starts.
func (f *Footprint) trails(a, b *access) bool {
	if !a.known || !b.known || a.strides != b.strides {
		return false
	}
	digits := f.withCounters(append(make([]digit, 0, 8), a.free...), &a.pattern)
	return reaches(digits, Span{a.cell.Lo - b.cell.Hi + 1, a.cell.Hi - b.cell.Lo}, false)
}

// regular reports whether the counters alone say what every iteration touches.
func (a *access) regular() bool { return a.always && a.known && len(a.free) == 0 }

// reaches looks for steps along the sorted digits, forward or back and not all
// zero, that move an address by one of the distances. It tries only the likely ones.
func reaches(digits []digit, distances Span, moved bool) bool {
	if len(digits) == 0 {
		return moved && distances.Lo <= 0 && 0 < distances.Hi
	}
	d, smaller := digits[len(digits)-1], digits[:len(digits)-1]
	var nearest int64
	if d.stride != 0 {
		nearest = min(max(distances.Lo/d.stride, -d.steps), d.steps)
	}
	for steps := max(nearest-1, -d.steps); steps <= min(nearest+1, d.steps); steps++ {
		rest := Span{distances.Lo - steps*d.stride, distances.Hi - steps*d.stride}
		if reaches(smaller, rest, moved || steps != 0) {
			return true
		}
	}
	return false
}
