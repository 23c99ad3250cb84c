package memory

import (
	"math"
	"slices"
	"sort"

	"github.com/gokernel/gokernel/marshal"
)

type span = marshal.Span

// A spanSet is a set of offsets, as ordered spans that are not empty and do not touch.
type spanSet []span

// extend adds a span that starts no earlier than the last one.
func (s *spanSet) extend(next span) {
	switch last := len(*s) - 1; {
	case next.Lo >= next.Hi:
	case last >= 0 && next.Lo <= (*s)[last].Hi:
		(*s)[last].Hi = max((*s)[last].Hi, next.Hi)
	default:
		*s = append(*s, next)
	}
}

func (s spanSet) minus(t spanSet) spanSet {
	i, j := t.near(s)
	return combine(s, t[i:j], onlyFirst)
}

func (s spanSet) intersect(t spanSet) spanSet {
	i, j := t.near(s)
	return combine(s, t[i:j], both)
}

func (s *spanSet) add(t spanSet)    { s.update(t, either) }
func (s *spanSet) remove(t spanSet) { s.update(t, onlyFirst) }

// update combines s with t in place. It looks only at the spans near t, so a small change to a large set is cheap.
func (s *spanSet) update(t spanSet, keep rule) {
	i, j := s.near(t)
	*s = slices.Replace(*s, i, j, combine((*s)[i:j], t, keep)...)
}

// near returns the indexes [i, j) of the spans that touch or lie between the ends of t.
func (s spanSet) near(t spanSet) (i, j int) {
	if len(t) == 0 {
		return 0, 0
	}
	i = sort.Search(len(s), func(k int) bool { return s[k].Hi >= t[0].Lo })
	j = sort.Search(len(s), func(k int) bool { return s[k].Lo > t[len(t)-1].Hi })
	return i, j
}

// A rule says whether an offset is in a combination of two sets. None takes an offset that is in neither.
type rule func(inFirst, inSecond bool) bool

func either(a, b bool) bool    { return a || b }
func both(a, b bool) bool      { return a && b }
func onlyFirst(a, b bool) bool { return a && !b }

func combine(s, t spanSet, keep rule) (result spanSet) {
	for at := int64(0); len(s)+len(t) > 0; {
		inS, endS := s.step(at)
		inT, endT := t.step(at)
		end := min(endS, endT)
		if keep(inS, inT) {
			result.extend(span{Lo: at, Hi: end})
		}
		if inS && end == endS {
			s = s[1:]
		}
		if inT && end == endT {
			t = t[1:]
		}
		at = end
	}
	return result
}

// step reports whether at is in the first span, which ends after it, and where that answer changes.
func (s spanSet) step(at int64) (in bool, until int64) {
	switch {
	case len(s) == 0:
		return false, math.MaxInt64
	case at < s[0].Lo:
		return false, s[0].Lo
	default:
		return true, s[0].Hi
	}
}
