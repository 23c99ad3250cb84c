package passes

import (
	"maps"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/opt"
)

// A slicer cuts a copy of an iteration down to what some of its updates depend on.
//
// Failing and leaving the loop count as no dependence: what follows them is
// discarded in any case. So all ways out are made Checks, which the slice may lack.
type slicer struct {
	*unit
	*sliceMemory
	f        *ir.Func
	mentions map[*ir.Value][]mention // in the operands of accesses and calls
	controls map[*ir.Block]values    // see deciders
}

type valueSet = map[*ir.Value]bool

// An obstacle is why something cannot be in a slice.
type obstacle struct {
	at   *ir.Value
	text string
}

func (u *unit) newSlicer(iteration *ir.Func) *slicer {
	f := iteration.Clone("terms")
	checkWaysOut(f)
	s := &slicer{unit: u, f: f, mentions: map[*ir.Value][]mention{}, controls: map[*ir.Block]values{}}
	for v := range f.Values() {
		for _, p := range pointersUsed(v) {
			s.mentions[v] = append(s.mentions[v], u.mentions(f, p)...)
		}
	}
	s.sliceMemory = newSliceMemory(u, f)
	return s
}

// stepsToReturn has the blocks from which control can return without passing through avoided.
func stepsToReturn(f *ir.Func, avoided *ir.Block) map[*ir.Block]int {
	steps := map[*ir.Block]int{}
	var work []*ir.Block
	for _, b := range f.Blocks {
		if b.End().Op == ir.Return && b != avoided {
			steps[b], work = 1, append(work, b)
		}
	}
	for ; len(work) > 0; work = work[1:] {
		for _, pred := range work[0].Preds {
			if steps[pred] == 0 && pred != avoided {
				steps[pred], work = steps[work[0]]+1, append(work, pred)
			}
		}
	}
	return steps
}

// checkWaysOut replaces the parts of f that never return by Checks.
func checkWaysOut(f *ir.Func) {
	check := func(b *ir.Builder, stays *ir.Value) {
		b.EmitAux(ir.Check, ir.Void, &ir.Failure{}, stays, b.Long(0), b.Long(0))
	}
	returns := stepsToReturn(f, nil)
	if returns[f.Entry()] == 0 {
		f.Blocks = nil
		b := ir.NewBuilder(f)
		check(b, f.Bool(false))
		b.Return()
		return
	}
	for _, block := range f.Blocks {
		out := slices.IndexFunc(block.Succs, func(s *ir.Block) bool { return returns[s] == 0 })
		if returns[block] == 0 || out < 0 {
			continue
		}
		end := block.End()
		ir.Before(end, func(b *ir.Builder) {
			b.Pos = block.Succs[out].End().Pos
			if stays := end.Args[0]; out == 0 {
				check(b, b.Op(ir.Not, stays))
			} else {
				check(b, stays)
			}
		})
		block.Unlink(block.Succs[out])
		end.Become(ir.Jump)
	}
	opt.Tidy(f)
}

// deciders lists the branches that decide whether control reaches b.
func (s *slicer) deciders(b *ir.Block) values {
	list, known := s.controls[b]
	if !known {
		avoids := stepsToReturn(s.f, b)
		for _, a := range s.f.Blocks {
			if len(a.Succs) == 2 && (avoids[a.Succs[0]] == 0) != (avoids[a.Succs[1]] == 0) {
				list = append(list, a.End())
			}
		}
		s.controls[b] = list
	}
	return list
}

// updatesOf lists what may write an accumulator.
func (s *slicer) updatesOf(accumulator int) (updates values) {
	for v := range s.f.Values() {
		if v.Op != ir.Load && slices.Contains(s.mentions[v], mention{accumulator, true}) {
			updates = append(updates, v)
		}
	}
	return updates
}

// runningReads lists the accumulators whose running values the needed values read.
func (s *slicer) runningReads(needed valueSet) (accumulators []int) {
	for v := range s.f.Values() {
		for _, m := range s.mentions[v] {
			if needed[v] && !m.updates {
				intern(&accumulators, m.accumulator)
			}
		}
	}
	return accumulators
}

// closure is v with all that it depends on, short of what is known.
func (s *slicer) closure(v *ir.Value, known valueSet) (valueSet, *obstacle) {
	needed := valueSet{}
	for work := (values{v}); len(work) > 0; work = work[1:] {
		v := work[0]
		if v.Block == nil || needed[v] || known[v] {
			continue
		}
		needed[v] = true
		writers, problem := s.writersFor(v)
		if problem != nil {
			return nil, problem
		}
		work = append(work, slices.Concat(v.Args, writers, s.fillers(v), s.deciders(v.Block))...)
		for _, m := range s.mentions[v] {
			work = append(work, slices.DeleteFunc(s.updatesOf(m.accumulator), func(w *ir.Value) bool { return !s.mayPrecede(w, v) })...)
		}
		if v.Op == ir.Phi {
			for _, pred := range v.Block.Preds {
				work = append(work, pred.End())
			}
		}
	}
	return needed, nil
}

// fillers lists the writes to the iteration's own memory that an update may leave in the running state, for later
// iterations to read. That is strings and boxed values, which do not change afterwards: other objects keep the loop in order.
func (s *slicer) fillers(update *ir.Value) (writers values) {
	if len(s.scan.State.Slots) == 0 || s.Plan.InOrder != "" || !slices.ContainsFunc(s.mentions[update], func(m mention) bool { return m.updates }) {
		return nil
	}
	kept := slices.DeleteFunc(handsOver(update), func(p *ir.Value) bool { return !slices.ContainsFunc(ir.Origins(p), s.mayBeFilledHere) })
	for w := range s.f.Values() {
		if slices.ContainsFunc(s.accessesOf(w), writesMemory) && s.mayPrecede(w, update) &&
			slices.ContainsFunc(kept, func(p *ir.Value) bool { return s.scratch.leadsTo(p, w) }) {
			writers = append(writers, w)
		}
	}
	return writers
}

// mayBeFilledHere is false for a pointer that the iteration loads, and cannot have stored itself.
func (s *slicer) mayBeFilledHere(origin *ir.Value) bool {
	if origin.Op != ir.Load {
		return true
	}
	writers, _ := s.writersFor(origin)
	return len(s.mentions[origin]) == 0 && len(writers) > 0
}

// terms makes the function of a level, whose accumulators have been found free of obstacles.
func (s *slicer) terms(level int) *ir.Func {
	needed := valueSet{}
	for accumulator, l := range s.scan.levelOf {
		for _, update := range s.updatesOf(accumulator) {
			if l == level {
				more, _ := s.closure(update, needed)
				maps.Copy(needed, more)
			}
		}
	}
	s.addChecks(needed)
	s.redirect(needed, level)
	s.replaceSharedStores(needed)
	s.dropAllBut(needed)
	opt.Simplify(s.f)
	return s.f
}

// addChecks adds those on which the needed values may rely, unless they read a running value.
func (s *slicer) addChecks(needed valueSet) {
	tried := valueSet{}
	for size := 0; size != len(needed); {
		size = len(needed)
		for _, v := range slices.Backward(slices.Collect(s.f.Values())) {
			if v.Op != ir.Check || tried[v] || !s.guardsAny(v, needed) {
				continue
			}
			tried[v] = true
			if more, problem := s.closure(v, needed); problem == nil && len(s.runningReads(more)) == 0 {
				maps.Copy(needed, more)
			}
		}
	}
}

func (s *slicer) guardsAny(check *ir.Value, needed valueSet) bool {
	for v := range needed {
		if s.dominates(check, v) {
			return true
		}
	}
	return len(needed) == 0
}

// redirect sends the updates of lower levels to the state that the terms read.
func (s *slicer) redirect(needed valueSet, level int) {
	for _, v := range slices.Collect(s.f.Values()) {
		for i, p := range v.Args {
			if !needed[v] || len(s.mentions[v]) == 0 || p.Type != ir.Ptr ||
				!slices.ContainsFunc(s.unit.mentions(s.f, p), func(m mention) bool { return m.updates && s.scan.levelOf[m.accumulator] < level }) {
				continue
			}
			ir.Before(v, func(b *ir.Builder) {
				root, offsets := split(p)
				if root.Op != ir.Param {
					s.refuse(v, "gokernel cannot tell which of the accumulators this updates; split the loop")
				}
				v.Args[i] = s.pointerParam(s.f, seenParam)
				for _, offset := range slices.Backward(offsets) {
					v.Args[i] = b.Emit(ir.Offset, ir.Ptr, v.Args[i], offset)
					needed[v.Args[i]] = true
				}
			})
		}
	}
}

// dropAllBut takes the shortest way on from each branch that is not needed, and so past the loops that are not.
func (s *slicer) dropAllBut(needed valueSet) {
	steps := stepsToReturn(s.f, nil)
	for _, b := range s.f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return !needed[v] && !v.Op.Is(ir.Terminator) })
	}
	for _, b := range s.f.Blocks {
		if end := b.End(); end.Op == ir.Branch && !needed[end] {
			end.Args[0] = s.f.Bool(steps[b.Succs[0]] <= steps[b.Succs[1]])
		}
	}
}
