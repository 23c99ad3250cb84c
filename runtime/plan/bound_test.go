package plan

import (
	"math"
	"math/rand/v2"
	"testing"
)

// meanings gives each operation on single values; ok is false where it has none.
var meanings = map[BoundOp]func(x, y, n int64) (result int64, ok bool){
	Sum:        func(x, y, _ int64) (int64, bool) { return x + y, true },
	Difference: func(x, y, _ int64) (int64, bool) { return x - y, true },
	Product:    func(x, y, _ int64) (int64, bool) { return x * y, true },
	Quotient:   func(x, y, _ int64) (int64, bool) { return x / nonzero(y), y != 0 },
	Remainder:  func(x, y, _ int64) (int64, bool) { return x % nonzero(y), y != 0 },
	ShiftRight: func(x, y, _ int64) (int64, bool) { return x >> (y & 63), 0 <= y && y < 64 },
	BitAnd:     func(x, y, _ int64) (int64, bool) { return x & y, true },
	Least:      func(x, y, _ int64) (int64, bool) { return min(x, y), true },
	Greatest:   func(x, y, _ int64) (int64, bool) { return max(x, y), true },
	Either:     func(x, y, n int64) (int64, bool) { return [...]int64{x, y}[n], true },
	AtMost:     func(x, y, n int64) (int64, bool) { return x, x < y || x == y && n == 0 },
	AtLeast:    func(x, y, n int64) (int64, bool) { return x, x > y || x == y && n == 0 },
	Below:      func(x, y, n int64) (int64, bool) { return x, uint64(x) < uint64(y) || x == y && n == 0 },
	Except:     func(x, y, _ int64) (int64, bool) { return x, x != y },
	AsSigned:   func(x, _, _ int64) (int64, bool) { return int64(int8(x)), true },
	AsUnsigned: func(x, _, _ int64) (int64, bool) { return int64(uint8(x)), true },
}

func nonzero(n int64) int64 {
	if n == 0 {
		return 1
	}
	return n
}

// member returns an interval near one of the places where arithmetic wraps, and one of its values.
func member(r *rand.Rand) (Interval, int64) {
	near := func() int64 {
		return []int64{0, 0, 0, 128, -128, 1 << 32, math.MaxInt64, math.MinInt64}[r.IntN(8)] + r.Int64N(9) - 4
	}
	a, b, c := near(), near(), near()
	if r.IntN(4) == 0 {
		return Point(a), a
	}
	return Interval{min(a, b, c), max(a, b, c)}, a
}

func TestBoundsHoldEveryResult(t *testing.T) {
	for op, meaning := range meanings {
		r := rand.New(rand.NewPCG(1, uint64(op)))
		for range 20_000 {
			xs, x := member(r)
			ys, y := member(r)
			b := Bound{Op: op, X: 0, Y: 1, N: r.Int64N(2)}
			if op == AsSigned || op == AsUnsigned {
				b.N = 8
			}
			want, ok := meaning(x, y, b.N)
			got := b.Evaluate([]Interval{xs, ys}, nil, nil)
			if ok && (want < got.Lo || want > got.Hi) {
				t.Fatalf("%+v of %v and %v is %v, which lacks %d (from %d and %d)", b, xs, ys, got, want, x, y)
			}
			if ok && op != Either && xs.IsPoint() && ys.IsPoint() && !got.IsPoint() {
				t.Fatalf("%+v of %d and %d is %v, want a point", b, x, y, got)
			}
		}
	}
}

func TestStepping(t *testing.T) {
	for _, c := range []struct{ first, step, from, want Interval }{
		{Point(2), Point(3), Interval{math.MinInt64, 9}, Interval{2, 12}},
		{Point(9), Interval{-2, -1}, Interval{0, math.MaxInt64}, Interval{-2, 9}},
		{Point(0), Point(1), Everything, Everything},
		{Point(0), Interval{-1, 1}, Interval{0, 9}, Everything},
		{Point(5), Point(1), Nothing, Point(5)},
	} {
		if got := (Bound{Op: Stepping, X: 0, Y: 1, N: 2}).Evaluate([]Interval{c.first, c.step, c.from}, nil, nil); got != c.want {
			t.Errorf("from %v by %v while in %v: got %v, want %v", c.first, c.step, c.from, got, c.want)
		}
	}
}
