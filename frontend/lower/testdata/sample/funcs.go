package sample

import (
	"iter"
	"math"
)

func newTally(step int64) (next func() int64, reset func()) {
	var n int64
	return func() int64 { n += step; return n }, func() { n = 0 }
}

func twice[T any](f func(T) T) func(T) T { return func(x T) T { return f(f(x)) } }

func negated[T float](x T) T { return -x }

func FuncValues(s *State) {
	next, reset := newTally(s.A)
	other, _ := newTally(s.B)
	put(s, next(), other(), next())
	reset()
	put(s, next(), other())

	type transform func(float64) float64
	table := []transform{math.Sqrt, math.Floor, negated[float64], twice(math.Sqrt), func(x float64) float64 { return x + s.Y }, nil}
	f := table[uint64(s.C)%6]
	putBool(s, f == nil, nil != f)
	putPanic(s, func() { putFloat(s, f(s.X)) })

	var each []func() int
	for i := 0; i < 3; i++ {
		each = append(each, func() int { i += 10; return i })
	}
	put(s, each[0](), each[2](), each[0]())

	var factorial func(int64) int64
	factorial = func(n int64) int64 {
		if n == 0 {
			return 1
		}
		return n * factorial(n-1)
	}
	put(s, factorial(s.D&7))

	shift := twice(func(p polygon) polygon { p[99] += s.Z; return p })
	putFloat(s, shift(polygon{99: 1})[99])
}

func upTo(n int64) iter.Seq2[int64, int64] {
	return func(yield func(int64, int64) bool) {
		for i := int64(0); i < n && yield(i, i*i); i++ {
		}
	}
}

func search(s *State) (found int64) {
outer:
	for i, square := range upTo(s.A & 7) {
		defer func() { found += i }()
		for j := range upTo(i) {
			switch {
			case j == s.B:
				continue outer
			case j == s.C:
				break outer
			case square == s.D:
				return -j
			}
			put(s, j)
		}
	}
	return 100
}

func Iterators(s *State) { put(s, search(s)) }

func UnrulyIterators(s *State) {
	var saved func() bool
	ignore := func() { _ = recover() }
	iterator := []func(func() bool){
		func(yield func() bool) { _, _ = yield(), yield() },
		func(yield func() bool) { saved = yield; yield() },
		func(yield func() bool) { defer ignore(); yield() },
		func(yield func() bool) { defer yield(); defer ignore(); yield() },
	}[s.A&3]
	putPanic(s, func() {
		for range iterator {
			if put(s, 1/(s.B&3)); s.C&1 == 0 {
				break
			}
		}
		saved()
	})
}
