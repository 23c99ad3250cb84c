package sample

import (
	"math/bits"
	"runtime"
	"sync/atomic"
)

// report records a recovered value.
func report(s *State, r any) {
	switch r := r.(type) {
	case nil:
		put(s, -1)
	case int:
		put(s, r)
	case string:
		putString(s, r)
	case runtime.Error:
		putString(s, r.Error())
	default:
		put(s, -2)
	}
}

func catch(s *State) { report(s, recover()) }

// catchIndirectly recovers nothing.
func catchIndirectly(s *State) { catch(s) }

func panicIf(cond bool, v any) {
	if cond {
		panic(v)
	}
}

type catcher interface{ catch(*State) }

type (
	direct   struct{ tag int64 }
	indirect struct{}
	embedder struct{ catcher }
)

func (d direct) catch(s *State) {
	put(s, d.tag)
	catchIndirectly(s)
	report(s, recover())
	report(s, recover())
}

func (indirect) catch(s *State) { catch(s) }

func DeferredOperands(s *State) {
	var large [100]int64
	n, data, table := s.A, []int64{1, 2, 3}, map[int64]bool{0: true, 1: true}
	defer func() { put(s, n, data[0], data[2], large[99], int64(len(table))) }()
	defer func(copied [100]int64, n int64) { put(s, copied[99], n) }(large, n)
	defer put(s, n, n+1)
	defer copy(data, []int64{n})
	defer delete(table, s.B)
	if s.C&1 == 0 {
		defer clear(data)
		defer atomic.AddInt64(&n, 5)
	}
	large[99], n = 7, s.B
	put(s, 100/s.D)
}

func DefersInLoops(s *State) {
	defer put(s, -1)
	for i := range s.A & 3 {
		defer func() { put(s, i) }()
		for j := range below(s.B & 3) {
			defer put(s, i, j)
			if j == s.C {
				defer catch(s)
				panic("in the loop")
			}
			if j == s.D {
				return
			}
		}
	}
	defer put(s, -2)
}

func below(n int64) func(func(int64) bool) {
	return func(yield func(int64) bool) {
		for i := int64(0); i < n && yield(i); i++ {
		}
	}
}

func DeferredResults(s *State) {
	named := func() (n int64, large [100]int64) {
		defer func() {
			if recover() != nil {
				large[1]++
			}
			n *= 2
		}()
		n, large[0] = s.A, 3
		return 100 / s.B, large
	}
	unnamed := func() (int64, string) {
		defer catch(s)
		defer panicIf(s.C&1 == 0, 1)
		return 100 / s.D, "done"
	}
	n, large := named()
	m, text := unnamed()
	put(s, n, large[0], large[1], m)
	putString(s, text)
}

func WhoRecovers(s *State) {
	c := []catcher{direct{1}, &direct{2}, indirect{}, embedder{direct{3}}, &embedder{indirect{}}, embedder{}, nil}[uint64(s.A)%7]
	f := []func(*State){catch, catchIndirectly, direct{4}.catch, indirect{}.catch, nil}[uint64(s.A)%5]
	defer catch(s)
	switch s.B & 7 {
	case 0:
		defer c.catch(s)
	case 1:
		defer f(s)
	case 2:
		defer catcher.catch(c, s)
	case 3:
		bound := c.catch
		defer bound(s)
	case 4:
		defer recover()
	case 5:
		defer func() { defer recover() }()
	case 6:
		defer func() { defer catch(s) }()
	}
	put(s, 0)
	panicIf(s.C&3 != 0, int(s.D))
}

func NestedPanics(s *State) {
	is := func(bit int) bool { return (s.A^s.B<<2^s.C<<4)>>bit&1 != 0 }
	defer catch(s)
	if is(0) {
		defer catch(s)
	}
	defer func() {
		if is(1) {
			defer func() { report(s, recover()) }()
		}
		if is(2) {
			defer recover()
		}
		func() {
			defer catch(s)
			panic(3)
		}()
		if is(3) {
			report(s, recover())
		}
		if is(4) {
			panic("second")
		}
	}()
	if is(5) {
		defer panic(nil)
		defer func() { recover() }()
		defer catch(s)
	}
	if is(6) {
		panic("first")
	}
}

func RecoveredFaults(s *State) {
	defer catch(s)
	var array [5]int
	var nowhere *int
	x, y, slice := s.B, s.C, array[:3]
	switch uint64(s.A) % 16 {
	case 0:
		_ = *nowhere
	case 1:
		_ = x / y
	case 2:
		bits.Div64(uint64(x), 0, uint64(y))
	case 3:
		_ = x << y
	case 4:
		_ = slice[x]
	case 5:
		_ = slice[uint64(x)]
	case 6:
		_ = s.S[:x]
	case 7:
		_ = slice[x:y]
	case 8:
		_ = array[:1:x]
	case 9:
		_ = slice[x:y:s.D]
	case 10:
		_ = slice[x:2:4]
	case 11:
		_ = slice[:x:4]
	case 12:
		_ = [2]int(slice[:x&3])
	case 13:
		panic(nil)
	}
}
