package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// A scan is the running state of a loop whose iterations read accumulators.
type scan struct {
	*ir.Scan
	start, seed, combine *ir.Func // the unit's own copies
	levelOf              []int    // by accumulator
	levels               []level

	// If the terms cannot look for what their iteration has stored through other pointers, that there is none is the author's promise.
	trustsPointers bool
}

// A level is the accumulators whose terms read no running values but those of lower levels.
//
// Its functions take what an iteration takes, and do nothing but its updates. Those of the level
// go through the first pointer to the running state, and all else through the second.
type level struct {
	terms *ir.Func // made from iterate
	fast  *ir.Func // made from fast, if there is one
}

// The places of an iteration's pointers, after its counters.
const (
	partialParam = iota
	updatedParam
	seenParam
)

func (u *unit) pointerParam(f *ir.Func, which int) *ir.Value { return f.Params[len(u.loop.Axes)+which] }

func copyScan(u *unit) {
	if s := u.loop.Scan; s != nil {
		own := func(f *ir.Func, name string) *ir.Func { return u.inliner.Copy(f.Clone(name)) }
		u.scan = &scan{Scan: s, start: own(s.Start, "start"), seed: own(s.Seed, "seedRunning"), combine: own(s.Combine, "combineRunning")}
	}
}

// roots lists the functions that s adds to those of its unit. Some may be nil.
func (s *scan) roots() []*ir.Func {
	if s == nil {
		return nil
	}
	roots := []*ir.Func{s.start, s.seed, s.combine}
	for _, l := range s.levels {
		roots = append(roots, l.terms, l.fast)
	}
	return roots
}

// isRunning reports whether origin is a parameter that points to a running state.
func (u *unit) isRunning(f *ir.Func, origin *ir.Value) bool {
	s := u.scan
	if s == nil || origin.Op != ir.Param || !u.isRoot(f) || f == u.seed || f == u.combine {
		return false
	}
	return f == s.start || f == s.seed || f == s.combine || origin == u.pointerParam(f, updatedParam) || origin == u.pointerParam(f, seenParam)
}

// A mention is an operand that points into the running state.
type mention struct {
	accumulator int
	updates     bool // it is part of that accumulator's own update
}

// mentions lists those that the pointer p, in an iteration f, may be.
func (u *unit) mentions(f *ir.Func, p *ir.Value) (found []mention) {
	visited := map[*ir.Value]bool{}
	var visit func(p *ir.Value, offset int64)
	visit = func(p *ir.Value, offset int64) {
		switch {
		case p.Op == ir.Offset && p.Args[1].Op == ir.Const:
			offset += p.Args[1].Int
		case p == u.pointerParam(f, updatedParam) || p == u.pointerParam(f, seenParam):
			intern(&found, mention{u.scan.accumulatorAt(offset), p == u.pointerParam(f, updatedParam)})
		case visited[p] && p.Op != ir.Offset:
			return
		}
		visited[p] = true
		for _, from := range p.Derivations() {
			visit(from, offset)
		}
	}
	visit(p, 0)
	return found
}

func (s *scan) accumulatorAt(offset int64) int {
	next, _ := slices.BinarySearch(s.Starts, offset+1)
	return max(next-1, 0)
}

const (
	feedsItself = "this update, or a condition around it, depends on the running value of its own accumulator, " +
		"so the iterations must run in order; compute the term from the iteration's own data"
	hiddenState = "a func literal that cannot be inlined uses an accumulator that the loop reads; pass the value to it, and update the accumulator outside it"
)

// sliceTerms sorts a scan's accumulators into levels, and makes the functions that compute their terms.
func sliceTerms(u *unit) {
	if u.scan == nil {
		return
	}
	s := u.newSlicer(u.iterate)
	for v := range s.f.Values() {
		if p, ok := storedPointer(v); ok && len(u.mentions(s.f, p)) > 0 {
			u.refuse(v, hiddenState)
			return
		}
	}
	problem := u.rankAccumulators(s)
	if problem != nil {
		u.scan.trustsPointers = true
		s = u.newSlicer(u.iterate)
		problem = u.rankAccumulators(s)
	}
	if problem != nil && len(u.scan.State.Slots) > 0 { // a loop that keeps its order needs no fillers, which may be the cause
		u.keepOrder(problem.at, "a running value keeps memory that its iteration fills, which cannot be told from this; make the term in a loop of its own")
		problem = u.rankAccumulators(s)
	}
	if problem != nil {
		u.refuse(problem.at, "%s", problem.text)
		return
	}
	levels := make([]level, slices.Max(u.scan.levelOf)+1)
	for i := range levels {
		levels[i].terms = u.newSlicer(u.iterate).terms(i)
		if u.fast != nil {
			levels[i].fast = u.newSlicer(u.fast).terms(i)
		}
	}
	u.scan.levels, u.Plan.Scan.Pointers = levels, len(u.scan.State.Slots) > 0
}

// rankAccumulators puts each accumulator one level above those that its terms read, or says why it cannot.
func (u *unit) rankAccumulators(s *slicer) *obstacle {
	const unranked, open = -1, -2
	levelOf := slices.Repeat([]int{unranked}, len(u.scan.Starts))
	var rank func(accumulator int) *obstacle
	rank = func(accumulator int) *obstacle {
		if levelOf[accumulator] != unranked {
			return nil
		}
		levelOf[accumulator] = open
		level := 0
		for _, update := range s.updatesOf(accumulator) {
			needed, problem := s.closure(update, nil)
			if problem != nil {
				return problem
			}
			for _, read := range s.runningReads(needed) {
				if levelOf[read] == open {
					return &obstacle{update, feedsItself}
				}
				if problem := rank(read); problem != nil {
					return problem
				}
				level = max(level, levelOf[read]+1)
			}
		}
		levelOf[accumulator] = level
		return nil
	}
	for accumulator := range levelOf {
		if problem := rank(accumulator); problem != nil {
			return problem
		}
	}
	u.scan.levelOf = levelOf
	return nil
}
