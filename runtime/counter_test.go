package runtime

import (
	"math"
	"math/rand/v2"
	"testing"
)

// plainCount runs a loop as Go does. It gives up if the counter wraps or stands still, or after limit iterations.
func plainCount[T Integer](start T, test Test, bound, step T, down bool, limit int) (n int, last T, ends bool) {
	holds := func(i T) bool { return [...]bool{i < bound, i <= bound, i > bound, i >= bound, i != bound}[test] }
	for last = start; holds(last); n++ {
		next, rising := last+step, step > 0
		if down {
			next, rising = last-step, step < 0
		}
		if next == last || next > last != rising || n == limit {
			return n, last, false
		}
		last = next
	}
	return n, last, true
}

func checkTripCounts[T Integer](t *testing.T) {
	const limit = 300
	r := rand.New(rand.NewPCG(1, 2))
	least, greatest := limits[T]()
	if least >= greatest || greatest+1 != least {
		t.Fatalf("the limits of %T are %v and %v", least, least, greatest)
	}
	value := func() T {
		near := []T{0, 0, least, greatest, greatest / 2, T(r.Uint64())}
		return near[r.IntN(len(near))] + T(r.IntN(15)-7)
	}
	for range 30000 {
		start, test, bound, step, down := value(), Test(r.IntN(5)), value(), value(), r.IntN(2) == 0
		var l Loop
		add := Up[T]
		if down {
			add = Down[T]
		}
		c := add(&l, start, test, bound, step)
		n, last, ends := plainCount(start, test, bound, step, down, limit)
		counted, a := l.inOrder == "", l.axes[0]
		switch {
		case n == limit && !ends && (!counted || c.N > limit):
		case !ends && !counted:
		case ends && counted && c.N == n && c.At(n) == last && a.count == n && a.start+int64(n)*a.step == int64(last):
		default:
			t.Fatalf("%T from %v, test %d, bound %v, step %v, down %v: got %+v (counted %v), want %d (ends %v)",
				start, start, test, bound, step, down, c, counted, n, ends)
		}
	}
}

func TestTripCountsMatchPlainLoops(t *testing.T) {
	for _, check := range []func(*testing.T){
		checkTripCounts[int8], checkTripCounts[int16], checkTripCounts[int32], checkTripCounts[int64], checkTripCounts[int],
		checkTripCounts[uint8], checkTripCounts[uint16], checkTripCounts[uint32], checkTripCounts[uint64], checkTripCounts[uintptr],
	} {
		check(t)
	}
}

func TestRangeCountsToTheLimit(t *testing.T) {
	var l Loop
	got := [...]int{Range(&l, uint8(255)).N, Range(&l, int8(-3)).N, Range(&l, math.MaxInt).N}
	if got != [...]int{255, 0, math.MaxInt} || l.inOrder != "" {
		t.Errorf("got %v, in order %q", got, l.inOrder)
	}
}
