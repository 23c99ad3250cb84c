package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
)

// A turn is one iteration of an inner loop.
type turn struct {
	*unit
	a       *bounds.Analysis
	start   *ir.Value // the Turn
	loop    *ir.NaturalLoop
	varying map[*ir.Value]bool // from one turn to the next
	memory  []*ir.Value        // the loads and stores
}

func (u *unit) newTurn(start *ir.Value) *turn {
	a := u.analyses[start.Block.Func]
	t := &turn{unit: u, a: a, start: start, loop: a.Loops.Innermost(start.Block), varying: map[*ir.Value]bool{start.Args[0]: true}}
	for _, b := range a.Dom.Order {
		if !a.Dom.Dominates(start.Block, b) {
			continue
		}
		for _, v := range b.Values {
			follows := v.Op.Is(ir.Pure) || v.Op == ir.Load
			t.varying[v] = !follows || slices.ContainsFunc(v.Args, t.varies)
			if v.Op == ir.Load || v.Op == ir.Store {
				t.memory = append(t.memory, v)
			}
		}
	}
	return t
}

func (t *turn) contains(v *ir.Value) bool {
	return v.Block.Func == t.start.Block.Func && t.a.Dom.Dominates(t.start.Block, v.Block)
}

// isChecked is false if the author waives the checks for dependences among the turns.
func (t *turn) isChecked() bool { return t.start.Args[2].IsConst(1) }

// mayAccumulate is false if the author promises that the turns meet in no update.
func (t *turn) mayAccumulate() bool { return t.start.Args[3].IsConst(1) }

func (t *turn) varies(v *ir.Value) bool { return t.varying[v] }

func (t *turn) moving(list values) values {
	return slices.DeleteFunc(slices.Clone(list), func(v *ir.Value) bool { return !t.varies(v) })
}

// judgeStores reports whether every store is one that the directive vouches for, and not an accumulation in disguise.
func (t *turn) judgeStores() (independent bool) {
	independent = true
	for _, w := range t.memory {
		if w.Op != ir.Store || t.isStrandsOwn(w.Args[0]) {
			continue
		}
		at, d := addressOf(t.a, w.Args[0]), dependences{unit: t.unit, a: t.a}
		updates := slices.ContainsFunc(t.memory, func(r *ir.Value) bool { return r.Op == ir.Load && d.same(addressOf(t.a, r.Args[0]), at) })
		stride, counted := t.stride(at)
		certain := t.isChecked() && t.isAlwaysMade(w)
		switch {
		case !t.varies(w.Args[0]):
			if independent = false; certain && !updates && t.reach() > 0 {
				t.refuse(w, sharedWrite)
			}
		case !counted:
			independent = independent && !updates
		case slices.ContainsFunc(t.memory, func(other *ir.Value) bool { return t.isAlwaysMade(other) && t.neighbours(w, other, stride) }):
			if independent = false; certain {
				t.refuse(w, neighbourWrite)
			}
		case updates && t.mayAccumulate():
			independent = independent && t.keepsToTurn(w, stride)
		}
	}
	return independent
}

// keepsToTurn reports whether the stride alone moves w and the other stores to its array, and is plainly wide enough for all.
func (t *turn) keepsToTurn(w *ir.Value, stride bounds.Term) bool {
	x, d := addressOf(t.a, w.Args[0]), dependences{unit: t.unit, a: t.a}
	if slices.ContainsFunc(x.Terms, func(term bounds.Term) bool { return !term.HasFactorOf(stride) && len(t.moving(term.Atoms)) > 0 }) {
		return false
	}
	return len(stride.Atoms) == 1 && t.differsInAllTurns(stride.Atoms[0]) && !slices.ContainsFunc(t.memory, func(other *ir.Value) bool {
		y := addressOf(t.a, other.Args[0])
		fits := x.SameTerms(y.Pattern) && fitsStride(stride.Scale, y.Base.Minus(x.Base), w.Moved().Size(), other.Moved().Size())
		return other.Op == ir.Store && d.sameRoot(x, y) && !fits
	})
}

// differsInAllTurns reports whether v, which counts, is neither multiplied nor cut short.
func (t *turn) differsInAllTurns(v *ir.Value) bool {
	if v == t.start.Args[0] {
		return true
	}
	return v.Op != ir.Mul && v.Op != ir.Shl && v.Type.Bits() >= 32 && t.differsInAllTurns(t.moving(v.Args)[0])
}

// isStrandsOwn reports whether p points to a variable that each strand has for itself.
func (t *turn) isStrandsOwn(p *ir.Value) bool {
	return !slices.ContainsFunc(ir.Origins(p), func(o *ir.Value) bool {
		inStrand := t.loop != nil && t.loop.Parent != nil && t.loop.Parent.Contains(o.Block)
		return o.Op != ir.Local || !inStrand && !t.varies(o)
	})
}

func (t *turn) isAlwaysMade(v *ir.Value) bool {
	return t.loop != nil && !slices.ContainsFunc(t.loop.Latches, func(latch *ir.Block) bool { return !t.a.Dom.Dominates(v.Block, latch) })
}

// stride is the term by which x follows the number of the turn, if nothing else moves it but the counters of loops inside.
func (t *turn) stride(x address) (stride bounds.Term, ok bool) {
	var others []bounds.Term
	for _, term := range x.Terms {
		moving := t.moving(term.Atoms)
		if len(moving) == 0 {
			continue
		}
		switch counts, _ := t.counts(moving[0]); {
		case len(moving) == 1 && counts && !ok:
			stride, ok = term, true
		case len(moving) == 1 && headedLoop(t.a, moving[0]) != nil:
			others = append(others, term)
		default:
			return stride, false
		}
	}
	slides := slices.ContainsFunc(others, func(other bounds.Term) bool { return len(stride.Atoms) == 1 && other.Scale.Equal(stride.Scale) })
	return stride, ok && !slides && !t.varies(x.root)
}

// counts reports whether v is the loop's counter, or the like of it, and if so whether it moves by one.
func (t *turn) counts(v *ir.Value) (counts, byOne bool) {
	moving := t.moving(v.Args)
	if v == t.start.Args[0] || len(moving) != 1 {
		return v == t.start.Args[0], true
	}
	switch v.Op {
	case ir.SExt, ir.ZExt, ir.Trunc, ir.Add, ir.Sub:
		return t.counts(moving[0])
	case ir.MinS, ir.MinU, ir.MaxS, ir.MaxU: // a probe repeats the loop's test in this way
		counts, byOne = t.counts(moving[0])
		return counts && t.endsOn(v.Args[0], v.Args[1]), byOne
	case ir.Mul, ir.Shl:
		counts, _ = t.counts(moving[0])
	}
	return counts, false
}

// endsOn reports whether the loop ends by a comparison of x and y.
func (t *turn) endsOn(x, y *ir.Value) bool {
	return t.loop != nil && slices.ContainsFunc(t.loop.Blocks, func(b *ir.Block) bool {
		leaves := slices.ContainsFunc(b.Succs, func(s *ir.Block) bool { return !t.loop.Contains(s) && s.End().Op != ir.Panic })
		return leaves && slices.Contains(b.End().Args[0].Args, x) && slices.Contains(b.End().Args[0].Args, y)
	})
}

// reach is how far apart two turns are taken to exist.
func (t *turn) reach() int64 { return min(t.bounds.Known(t.count()).Hi, maxNeighbour+1) - 1 }

// count bounds the number of turns.
func (t *turn) count() bounds.ID { return t.a.Sum(t.start.Args[1:2], t.start) }

// neighbours reports whether w touches what other touches a few turns before or after.
func (t *turn) neighbours(w, other *ir.Value, stride bounds.Term) bool {
	x, y := addressOf(t.a, w.Args[0]), addressOf(t.a, other.Args[0])
	if _, byOne := t.counts(stride.Atoms[0]); x.root != y.root || !x.SameTerms(y.Pattern) || len(stride.Atoms) > 1 || !byOne {
		return false
	}
	for steps := -t.reach(); steps <= t.reach(); steps++ {
		gap, known := x.Base.Minus(y.Base).Plus(stride.Scale.Times(bounds.Constant(steps))).Number()
		if known && steps != 0 && -w.Moved().Size() < gap && gap < other.Moved().Size() {
			return true
		}
	}
	return false
}

const neighbourWrite = "an iteration of the marked loop writes what a neighbouring one reads or writes; write to a second slice, or remove the mark"
