// Package sample holds functions that the tests both run as Go and lower.
package sample

import "math"

// A State is all that a sample reads and writes.
type State struct {
	S, T       string
	A, B, C, D int64
	X, Y, Z, W float64
	N          int // the number of Results
	Results    [400]uint64
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

type float interface{ ~float32 | ~float64 }

func put[T integer](s *State, values ...T) {
	for _, v := range values {
		s.Results[s.N] = uint64(v)
		s.N++
	}
}

func putFloat[T float](s *State, values ...T) {
	for _, v := range values {
		if v != v {
			put(s, -1) // a NaN's sign and payload are unspecified
		} else {
			put(s, math.Float64bits(float64(v)))
		}
	}
}

func putComplex(s *State, values ...complex128) {
	for _, v := range values {
		putFloat(s, real(v), imag(v))
	}
}

func putBool(s *State, values ...bool) {
	for _, v := range values {
		if v {
			put(s, 1)
		} else {
			put(s, 0)
		}
	}
}

func putString(s *State, text string) {
	put(s, len(text))
	for i := range len(text) {
		put(s, text[i])
	}
}

// Samples are the functions to compare.
var Samples = []func(*State){
	Integers, Divisions, Shifts, Floats, Conversions, Complexes, Constants,
	Math, SpecialFunctions, Bits, BitDivisions,
	Indexes, Slices, FullSlices, ArraysFromSlices, NilPointers, RangeOperands, Explicit,
	Structs, LargeValues, RangeCopies, CopyAndClear, Strings, Runes,
	DeferredOperands, DefersInLoops, DeferredResults, WhoRecovers, NestedPanics, RecoveredFaults,
	Control, Calls, Closures, Libraries,
	Methods, Assertions, Equality, FuncValues, Iterators, UnrulyIterators,
	Makes, Appends, EmptyElements, BuiltStrings, EvaluationOrder, Atomics, Casts, Packages,
	Maps, MapKeys, LargeMapEntries,
}
