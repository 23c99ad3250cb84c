package footprint

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gokernel/gokernel/runtime/plan"
)

// A pattern is an access's addresses as a mixed-radix number: the cell, moved
// by a stride for each step along each axis, and by any value of each free digit.
type pattern struct {
	cell    Span
	strides [plan.MaxAxes]int64 // 0 for an axis with one iteration
	free    []digit             // for factors other than counters; their strides differ
}

// A digit adds stride > 0 to an address, up to steps times.
type digit struct {
	stride, steps int64
	counter       bool
}

// maxReach bounds a pattern's addresses. Below it, sums that agree modulo 2^64, as the kernel's do, are equal.
const maxReach = 1 << 58

func (f *Footprint) newPattern(a *plan.Access, origin int64, bounds []plan.Interval) (p pattern, known bool) {
	if !bounds[a.Base].IsPoint() {
		return pattern{}, false
	}
	start := origin + bounds[a.Base].Lo
	var reach uint64
	extend := func(stride int64, steps uint64) bool {
		hi, lo := bits.Mul64(uint64(abs(stride)), steps)
		reach += lo
		return hi == 0 && lo < maxReach && reach < maxReach
	}
	for _, term := range a.Terms {
		if !bounds[term.Scale].IsPoint() {
			return pattern{}, false
		}
		scale, factor := bounds[term.Scale].Lo, bounds[term.Factor]
		if term.Atom < plan.MaxAxes {
			axis := f.axes[term.Atom]
			start += scale * axis.Start
			if axis.Count > 1 {
				p.strides[term.Atom] += scale * axis.Step
			}
			continue
		}
		steps := factor.Hi - factor.Lo
		if factor.Empty() || !extend(scale, uint64(steps)) {
			return pattern{}, false
		}
		if scale < 0 {
			factor.Lo = factor.Hi // which gives the lowest address
		}
		start += scale * factor.Lo
		if scale != 0 && steps != 0 {
			p.free = addDigit(p.free, digit{stride: abs(scale), steps: steps}, func(a, b int64) int64 { return a + b })
		}
	}
	for k, stride := range p.strides {
		if !extend(stride, uint64(f.axes[k].Count-1)) {
			return pattern{}, false
		}
	}
	p.cell = Span{start, start + a.Size}
	return p, -maxReach < start && start < maxReach
}

// addDigit adds d to digits, joining its steps with those of a digit that has the same stride.
func addDigit(digits []digit, d digit, join func(a, b int64) int64) []digit {
	for k := range digits {
		if digits[k].stride == d.stride {
			digits[k].steps = join(digits[k].steps, d.steps)
			return digits
		}
	}
	return append(digits, d)
}

// withCounters adds a digit for each axis that has several iterations, and sorts by stride.
func (f *Footprint) withCounters(digits []digit, p *pattern) []digit {
	for k, axis := range f.axes {
		if axis.Count > 1 {
			digits = append(digits, digit{abs(p.strides[k]), axis.Count - 1, true})
		}
	}
	slices.SortFunc(digits, func(a, b digit) int { return cmp.Compare(a.stride, b.stride) })
	return digits
}

func abs(n int64) int64 { return max(n, -n) }
