package opt

import (
	"math"
	"math/bits"

	"github.com/gokernel/gokernel/ir"
)

// An interval holds every value that an integer, read as signed, can have. Both ends are in it.
type interval struct{ lo, hi int64 }

// whole is all that the type t can hold.
func whole(t ir.Type) interval {
	if t == ir.Bool {
		return interval{0, 1}
	}
	least := int64(-1) << (t.Bits() - 1)
	return interval{least, ^least}
}

// zeroExtended is all that a value of t can be in a wider type.
func zeroExtended(t ir.Type) interval { return interval{0, int64(t.Unsigned(-1))} }

func (r interval) within(s interval) bool { return s.lo <= r.lo && r.hi <= s.hi }

func (r interval) union(s interval) interval { return interval{min(r.lo, s.lo), max(r.hi, s.hi)} }

// unsigned moves r so that signed comparisons of moved intervals are unsigned ones of the originals.
func (r interval) unsigned() interval {
	if r.lo < 0 && r.hi >= 0 {
		return whole(ir.I64)
	}
	return interval{r.lo ^ math.MinInt64, r.hi ^ math.MinInt64}
}

// ranges holds the intervals that say more than the types of their values do.
type ranges map[*ir.Value]interval

func (rs ranges) of(v *ir.Value) interval {
	if v.Op == ir.Const {
		return interval{v.Int, v.Int}
	}
	if r, ok := rs[v]; ok {
		return r
	}
	return whole(v.Type)
}

// learn finds the interval of the integer v from what is known of its operands so far.
func (rs ranges) learn(v *ir.Value) interval {
	all := whole(v.Type)
	r, ok := rs.derive(v)
	if !ok || r == all || !r.within(all) { // outside the type, the operation may wrap
		return all
	}
	rs[v] = r
	return r
}

func (rs ranges) derive(v *ir.Value) (interval, bool) {
	switch v.Op {
	case ir.Phi:
		r := rs.of(v.Args[0])
		for _, a := range v.Args[1:] {
			r = r.union(rs.of(a))
		}
		return r, true
	case ir.Select:
		return rs.of(v.Args[1]).union(rs.of(v.Args[2])), true
	case ir.SExt, ir.Trunc:
		return rs.of(v.Args[0]), true
	case ir.ZExt:
		r := rs.of(v.Args[0])
		return pick(r.lo >= 0, r, zeroExtended(v.Args[0].Type)), true
	case ir.PopCount, ir.LeadingZeros:
		return interval{0, v.Type.Bits()}, true
	case ir.Load:
		ref := v.Ref()
		return interval{0, math.MaxInt64}, ref != nil && (ref.Role == ir.Length || ref.Role == ir.Capacity)
	}
	if v.Op.Is(ir.Uniform) && len(v.Args) == 2 {
		return combine(v.Op, v.Type, rs.of(v.Args[0]), rs.of(v.Args[1]))
	}
	return interval{}, false
}

// combine bounds x op y, before it wraps to the type t.
func combine(op ir.Op, t ir.Type, x, y interval) (interval, bool) {
	fit := func(width int) bool { return x.union(y).within(interval{-1 << width, 1<<width - 1}) }
	natural := x.lo >= 0 && y.lo >= 0
	count, fixedCount := y.lo&63, y.lo == y.hi && 0 < y.lo && y.lo < t.Bits()
	switch op {
	case ir.Add:
		return interval{x.lo + y.lo, x.hi + y.hi}, fit(62)
	case ir.Sub:
		return interval{x.lo - y.hi, x.hi - y.lo}, fit(62)
	case ir.Mul:
		a, b, c, d := x.lo*y.lo, x.lo*y.hi, x.hi*y.lo, x.hi*y.hi
		return interval{min(a, b, c, d), max(a, b, c, d)}, fit(31)
	case ir.DivS, ir.DivU:
		return interval{0, x.hi / max(y.lo, 1)}, natural
	case ir.RemS:
		return interval{pick(x.lo >= 0, 0, 1-y.hi), y.hi - 1}, y.lo >= 0 && y.hi > 0
	case ir.RemU:
		return interval{0, y.hi - 1}, y.lo >= 0 && y.hi > 0
	case ir.And, ir.MinU:
		return interval{0, min(x.unsigned().hi, y.unsigned().hi) ^ math.MinInt64}, x.lo >= 0 || y.lo >= 0
	case ir.Or, ir.Xor:
		return interval{0, 1<<bits.Len64(uint64(x.hi|y.hi)) - 1}, natural
	case ir.Shl:
		return interval{x.lo << count, x.hi << count}, fixedCount && fit(int(63-count))
	case ir.ShrS, ir.ShrU:
		if op == ir.ShrU && x.lo < 0 {
			return interval{0, int64(t.Unsigned(-1) >> count)}, fixedCount
		}
		return interval{x.lo >> count, x.hi >> count}, fixedCount
	case ir.MinS:
		return interval{min(x.lo, y.lo), min(x.hi, y.hi)}, true
	case ir.MaxS, ir.MaxU:
		return interval{max(x.lo, y.lo), max(x.hi, y.hi)}, op == ir.MaxS || natural
	}
	return interval{}, false
}
