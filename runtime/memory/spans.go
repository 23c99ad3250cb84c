package memory

import (
	"cmp"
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
	if len(s) == 0 {
		return nil
	}
	i, j := t.near(s)
	return combine(s, t[i:j], onlyFirst)
}

func (s spanSet) intersect(t spanSet) spanSet {
	i, j := t.near(s)
	return combine(s, t[i:j], both)
}

func (s *spanSet) add(t spanSet) {
	if len(t) != 1 || !s.covers(t[0]) {
		s.update(t, either)
	}
}

func (s *spanSet) remove(t spanSet) {
	if len(t) != 1 || s.meets(t[0]) {
		s.update(t, onlyFirst)
	}
}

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

// meets reports whether some of the span is in the set.
func (s spanSet) meets(t span) bool {
	i := s.after(t.Lo)
	return i < len(s) && s[i].Lo < t.Hi
}

// around returns the span of the set that holds all of t, if there is one.
func (s spanSet) around(t span) (span, bool) {
	if i := s.after(t.Lo); i < len(s) && s[i].Lo <= t.Lo && t.Hi <= s[i].Hi {
		return s[i], true
	}
	return span{}, false
}

// covers reports whether all of the span is in the set.
func (s spanSet) covers(t span) bool {
	_, ok := s.around(t)
	return ok
}

// after returns the index of the first span that ends after an offset.
func (s spanSet) after(offset int64) int {
	return sort.Search(len(s), func(k int) bool { return s[k].Hi > offset })
}

// shifted returns the set with by added to every offset.
func (s spanSet) shifted(by int64) spanSet {
	result := make(spanSet, len(s))
	for i, t := range s {
		result[i] = span{Lo: t.Lo + by, Hi: t.Hi + by}
	}
	return result
}

// union makes a set of spans in any order, which it sorts.
func union(spans []span) (s spanSet) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.Lo, b.Lo) })
	for _, t := range spans {
		s.extend(t)
	}
	return s
}

// hull returns the least span that holds a set which is not empty.
func (s spanSet) hull() span { return hull(s[0], s[len(s)-1]) }

func hull(a, b span) span   { return span{Lo: min(a.Lo, b.Lo), Hi: max(a.Hi, b.Hi)} }
func common(a, b span) span { return span{Lo: max(a.Lo, b.Lo), Hi: min(a.Hi, b.Hi)} }
func length(s span) int64   { return s.Hi - s.Lo }
