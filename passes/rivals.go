package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// listRivals tells the host which regions must not overlap for the sake of inner loops. It proves the
// kernel loop's iterations apart by itself, but takes for granted that each of them keeps its own order.
func listRivals(u *unit) {
	for _, text := range u.loop.Inner {
		inside := u.runBy([]ir.Span{text}, isAccess)
		accesses := slices.DeleteFunc(slices.Clone(u.accesses), func(x *access) bool {
			return x.Op == ir.Accumulate || !slices.Contains(inside, x.Value) // the host keeps bins apart from all else
		})
		for _, w := range accesses {
			for _, x := range accesses {
				areAtomic := w.Op.Is(ir.Atomic) && x.Op.Is(ir.Atomic) && u.isInTurn(x) // no write may meet a bound, atomic or not
				if writesMemory(w.Value) && mayAlias(w.Ref(), x.Ref()) && !areAtomic {
					u.addRivals(w, x)
				}
			}
		}
	}
}

func (u *unit) addRivals(w, x *access) {
	inStep := w.root.Op == ir.Input && x.root.Op == ir.Input && w.Block.Func == x.Block.Func &&
		w.size == x.size && w.SameTerms(x.Pattern) && w.Base.Equal(x.Base) && u.isInTurn(w) && u.isInTurn(x)
	for _, written := range u.regionsOf(w) {
		for _, other := range u.regionsOf(x) {
			if written != other {
				intern(&u.Plan.Rivals, plan.Rivals{Written: written, Other: other, InStep: inStep})
			}
		}
	}
}

// isInTurn tells the accesses of an inner loop's iterations from those for its bound and its accumulators, which come before and after.
func (u *unit) isInTurn(x *access) bool {
	dom := u.analyses[x.Block.Func].Dom
	for start := range x.Block.Func.Values() {
		if start.Op == ir.Turn && dom.Dominates(start.Block, x.Block) {
			return true
		}
	}
	return false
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
