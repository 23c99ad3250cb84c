package runtime

import (
	"math"
	"unsafe"
)

// An Integer is a type that a loop's counter may have.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// A Counter is the values that a loop's counter takes.
type Counter[T Integer] struct {
	Start, Step T // Step wraps around for an unsigned counter that goes down
	N           int
}

// At is the counter in iteration k.
func (c Counter[T]) At(k int) T { return c.Start + T(k)*c.Step }

// A Test is how a three-clause loop compares its counter, on the left, with its bound.
type Test uint8

// The tests.
const (
	Less Test = iota
	LessEqual
	Greater
	GreaterEqual
	NotEqual
)

// An axis is a Counter in 64 bits.
type axis struct {
	start, step int64
	count       int
	finally     func(k int)
}

// Range adds the next axis of the nest: for i := range n.
func Range[T Integer](l *Loop, n T) Counter[T] { return Up(l, 0, Less, n, 1) }

// Up adds the next axis of the nest: for i := start; i test bound; i += step.
func Up[T Integer](l *Loop, start T, test Test, bound, step T) Counter[T] {
	return addAxis(l, Counter[T]{Start: start, Step: step}, test, bound, magnitude(step), step > 0)
}

// Down adds the next axis of the nest: for i := start; i test bound; i -= step.
func Down[T Integer](l *Loop, start T, test Test, bound, step T) Counter[T] {
	return addAxis(l, Counter[T]{Start: start, Step: -step}, test, bound, magnitude(step), step < 0)
}

func magnitude[T Integer](x T) uint64 {
	if x < 0 {
		return -uint64(x)
	}
	return uint64(x)
}

func addAxis[T Integer](l *Loop, c Counter[T], test Test, bound T, stride uint64, rising bool) Counter[T] {
	n, counted := tripCount(c.Start, test, bound, stride, rising)
	if !counted {
		l.inOrder = "the counter wraps or its step is zero"
	}
	c.N = n
	step := int64(stride)
	if !rising {
		step = -step
	}
	l.axes = append(l.axes, axis{start: int64(c.Start), step: step, count: n})
	return c
}

// tripCount counts the iterations of a loop whose counter moves by stride, if it ends without wrapping.
func tripCount[T Integer](start T, test Test, bound T, stride uint64, rising bool) (n int, counted bool) {
	enters := [...]bool{
		Less: start < bound, LessEqual: start <= bound,
		Greater: start > bound, GreaterEqual: start >= bound,
		NotEqual: start != bound,
	}
	if !enters[test] {
		return 0, true
	}
	mustRise := test == Less || test == LessEqual || test == NotEqual && start < bound
	if stride == 0 || rising != mustRise {
		return 0, false
	}
	least, greatest := limits[T]()
	distance, room := uint64(bound)-uint64(start), uint64(greatest)-uint64(start)
	if !rising {
		distance, room = -distance, uint64(start)-uint64(least)
	}
	if test == NotEqual && distance%stride != 0 {
		return 0, false
	}
	if test != LessEqual && test != GreaterEqual {
		distance--
	}
	last := distance / stride
	if last >= room/stride || last >= math.MaxInt {
		return 0, false
	}
	return int(last) + 1, true
}

func limits[T Integer]() (least, greatest T) {
	if ^T(0) > 0 {
		return 0, ^T(0)
	}
	least = T(1) << (8*unsafe.Sizeof(least) - 1)
	return least, ^least
}
