package passes

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A rival is an access for an inner loop. It has no turn if it is for the bound, which is read
// before them all, or for an accumulator, which is read then and assigned afterwards.
type rival struct {
	*access
	turn *turn
}

// listRivals tells the host how regions must not overlap, for the sake of inner loops. It proves the
// kernel loop's iterations apart by itself, but takes for granted that each of them keeps its own order.
func listRivals(u *unit) {
	for _, text := range u.loop.Inner {
		all := u.rivalsIn(text)
		for _, w := range all {
			for _, x := range all {
				if writesMemory(w.Value) && mayAlias(w.Ref(), x.Ref()) && u.mayReorder(w, x) {
					u.addRivals(w, x)
				}
			}
		}
	}
}

// rivalsIn leaves out the updates of bins, which the host keeps apart from all else.
func (u *unit) rivalsIn(text ir.Span) (all []rival) {
	var turns []*turn
	for _, start := range u.runBy([]ir.Span{text}, func(v *ir.Value) bool { return v.Op == ir.Turn }) {
		turns = append(turns, u.newTurn(start))
	}
	inside := u.runBy([]ir.Span{text}, isAccess)
	for _, x := range u.accesses {
		if x.Op == ir.Accumulate || !slices.Contains(inside, x.Value) {
			continue
		}
		r := rival{access: x}
		if k := slices.IndexFunc(turns, func(t *turn) bool { return t.contains(x.Value) }); k >= 0 {
			r.turn = turns[k]
		}
		all = append(all, r)
	}
	return all
}

// mayReorder reports whether w and x may come in another order than the plain loop's, without the author's leave.
func (u *unit) mayReorder(w, x rival) bool {
	if w.turn == nil || x.turn == nil {
		return true
	}
	areAtomic := w.Op.Is(ir.Atomic) && x.Op.Is(ir.Atomic)
	return u.shares && w.turn == x.turn && w.turn.isChecked() && !areAtomic
}

func (u *unit) addRivals(w, x rival) {
	for _, written := range u.regionsOf(w.access) {
		for _, other := range u.regionsOf(x.access) {
			if written != other {
				anyTurns, oneTurn, stride := u.distances(w, x)
				export := u.bounds.Export
				intern(&u.Plan.Rivals, plan.Rivals{
					Written: written, Other: other, AnyTurns: export(anyTurns), OneTurn: export(oneTurn), Stride: export(stride),
				})
			}
		}
	}
}

// distances gives the Bounds of a plan.Rivals.
func (u *unit) distances(w, x rival) (anyTurns, oneTurn, stride bounds.ID) {
	if w.root.Op != ir.Input || x.root.Op != ir.Input || w.Block.Func != x.Block.Func {
		return u.bounds.Anything(), u.bounds.Anything(), u.bounds.Number(0)
	}
	a, t := u.analyses[w.Block.Func], cmp.Or(w.turn, x.turn)
	isSteady := func(term bounds.Term) bool { return t == nil || len(t.moving(term.Atoms)) == 0 }
	anyTurns = a.Distance(w.extent(), x.extent(), isSteady)
	if w.turn != nil && x.turn != nil {
		if step, ok := t.stride(x.address); ok && len(step.Atoms) == 1 && slices.ContainsFunc(w.Terms, step.HasFactorOf) {
			agrees := func(term bounds.Term) bool { return isSteady(term) || term.HasFactorOf(step) }
			return anyTurns, a.Distance(w.extent(), x.extent(), agrees), a.Of(step.Scale, nil)
		}
	}
	return anyTurns, anyTurns, u.bounds.Number(0)
}

func (x *access) extent() bounds.Extent {
	return bounds.Extent{Pattern: x.Pattern, Size: x.size, User: x.Value}
}

// regionsOf is those that x may touch.
func (u *unit) regionsOf(x *access) (regions []int) {
	for _, o := range u.originsOf(x.Args[0]) {
		if region, ok := u.regionOf[o.input]; ok && o.load == nil {
			regions = append(regions, region)
		}
	}
	return regions
}
