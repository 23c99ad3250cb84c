package plan

import (
	"math"
	"math/bits"
)

// An Interval is the integers from Lo to Hi, both included.
type Interval struct{ Lo, Hi int64 }

// The largest Interval, and an empty one: the values of code that never runs.
var (
	Everything = Interval{math.MinInt64, math.MaxInt64}
	Nothing    = Interval{math.MaxInt64, math.MinInt64}
)

// Point holds n alone.
func Point(n int64) Interval { return Interval{n, n} }

// Progression holds start + k*step for each k below count.
func Progression(start, step, count int64) Interval {
	if count <= 0 {
		return Nothing
	}
	return Point(start).corners(Point(step).corners(Interval{0, count - 1}, multiply), add)
}

// Empty reports whether x holds no value.
func (x Interval) Empty() bool { return x.Lo > x.Hi }

// IsPoint reports whether x holds one value.
func (x Interval) IsPoint() bool { return x.Lo == x.Hi }

// Hull is the least Interval that holds x and y.
func (x Interval) Hull(y Interval) Interval {
	switch {
	case x.Empty():
		return y
	case y.Empty():
		return x
	}
	return Interval{min(x.Lo, y.Lo), max(x.Hi, y.Hi)}
}

// An operation gives the result that the machine gives, and whether that is the true one.
type operation func(a, b int64) (result int64, exact bool)

func add(a, b int64) (int64, bool)      { return a + b, (a+b > a) == (b > 0) }
func subtract(a, b int64) (int64, bool) { return a - b, (a-b < a) == (b > 0) }
func divide(a, b int64) (int64, bool)   { return a / b, a != math.MinInt64 || b != -1 }
func shift(a, b int64) (int64, bool)    { return a >> b, true }

func multiply(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	signedHi := int64(hi) - a>>63&b - b>>63&a
	return int64(lo), signedHi == int64(lo)>>63
}

// corners applies an operation that takes its extremes at the ends of x and y.
func (x Interval) corners(y Interval, op operation) Interval {
	if x.IsPoint() && y.IsPoint() {
		n, _ := op(x.Lo, y.Lo)
		return Point(n)
	}
	result := Nothing
	for _, a := range [...]int64{x.Lo, x.Hi} {
		for _, b := range [...]int64{y.Lo, y.Hi} {
			n, exact := op(a, b)
			if !exact {
				return Everything
			}
			result = result.Hull(Point(n))
		}
	}
	return result
}

func (x Interval) quotient(y Interval) Interval {
	result := Nothing
	for _, divisor := range [...]Interval{y.atMost(0, 1), y.atLeast(0, 1)} {
		if !divisor.Empty() {
			result = result.Hull(x.corners(divisor, divide))
		}
	}
	if result.Empty() {
		return Everything
	}
	return result
}

func (x Interval) remainder(y Interval) Interval {
	if y == Point(0) {
		return Everything
	}
	if x.IsPoint() && y.IsPoint() {
		return Point(x.Lo % y.Lo)
	}
	largest := max(max(y.Hi, 1)-1, ^min(y.Lo, -1))
	return Interval{max(min(x.Lo, 0), -largest), min(max(x.Hi, 0), largest)}
}

func (x Interval) shiftRight(y Interval) Interval {
	if y.Lo < 0 || y.Hi > 63 {
		return Everything
	}
	return x.corners(y, shift)
}

func (x Interval) and(y Interval) Interval {
	switch {
	case x.IsPoint() && y.IsPoint():
		return Point(x.Lo & y.Lo)
	case x.Lo >= 0 && y.Lo >= 0:
		return Interval{0, min(x.Hi, y.Hi)}
	case x.Lo >= 0:
		return Interval{0, x.Hi}
	case y.Lo >= 0:
		return Interval{0, y.Hi}
	}
	return Everything
}

func (x Interval) atMost(limit, gap int64) Interval {
	limit, exact := subtract(limit, gap)
	if !exact {
		return Nothing
	}
	return Interval{x.Lo, min(x.Hi, limit)}
}

func (x Interval) atLeast(limit, gap int64) Interval {
	limit, exact := add(limit, gap)
	if !exact {
		return Nothing
	}
	return Interval{max(x.Lo, limit), x.Hi}
}

func (x Interval) except(y Interval) Interval {
	switch y {
	case Point(x.Lo):
		return x.atLeast(x.Lo, 1)
	case Point(x.Hi):
		return x.atMost(x.Hi, 1)
	}
	return x
}

// wrap brings x, modulo 2^width, among the 2^width values from least on.
func (x Interval) wrap(least, width int64) Interval {
	if x.Empty() {
		return Nothing
	}
	mask := int64(1)<<width - 1
	wrapped := Interval{least + (x.Lo-least)&mask, least + (x.Hi-least)&mask}
	if uint64(x.Hi-x.Lo) > uint64(mask) || wrapped.Empty() {
		return Interval{least, least + mask}
	}
	return wrapped
}

func (x Interval) stepping(step, from Interval) Interval {
	if x.Empty() || step.Empty() || from.Empty() {
		return x
	}
	if top, exact := add(from.Hi, step.Hi); exact && step.Lo >= 0 {
		return Interval{x.Lo, max(x.Hi, top)}
	}
	if bottom, exact := add(from.Lo, step.Lo); exact && step.Hi <= 0 {
		return Interval{min(x.Lo, bottom), x.Hi}
	}
	return Everything
}
