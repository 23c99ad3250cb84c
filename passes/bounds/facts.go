package bounds

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// A relation is x op y, with op one of Eq, Ne, LtS, LeS, LtU and LeU.
type relation struct {
	op   ir.Op
	x, y *ir.Value
}

func (r relation) signed() bool { return r.op == ir.LtS || r.op == ir.LeS }

// gap is the least distance from x up to y.
func (r relation) gap() int64 {
	if r.op == ir.LtS || r.op == ir.LtU {
		return 1
	}
	return 0
}

// opposites gives the relation of y to x where that of x to y fails.
var opposites = map[ir.Op]ir.Op{
	ir.Eq: ir.Ne, ir.Ne: ir.Eq,
	ir.LtS: ir.LeS, ir.LeS: ir.LtS,
	ir.LtU: ir.LeU, ir.LeU: ir.LtU,
}

// relations lists what follows when cond has this truth, and says whether that is all of it.
func relations(f *ir.Func, cond *ir.Value, truth bool) (list []relation, complete bool) {
	_, compares := opposites[cond.Op]
	switch {
	case cond.Op == ir.Not:
		return relations(f, cond.Args[0], !truth)
	case cond.Op == ir.And && truth, cond.Op == ir.Or && !truth:
		left, leftComplete := relations(f, cond.Args[0], truth)
		right, rightComplete := relations(f, cond.Args[1], truth)
		return append(left, right...), leftComplete && rightComplete
	case cond.Op == ir.Input && truth:
		return []relation{{ir.Ne, cond, f.Bool(false)}}, true
	case !compares || !cond.Args[0].Type.IsInt():
		return nil, false
	case truth:
		return []relation{{cond.Op, cond.Args[0], cond.Args[1]}}, true
	}
	return []relation{{opposites[cond.Op], cond.Args[1], cond.Args[0]}}, true
}

// A place is the moment before a value runs; with a successor, the edge to that block.
type place struct {
	before *ir.Value
	succ   *ir.Block
}

func edge(from, to *ir.Block) place { return place{from.End(), to} }

// A fact is a relation that holds once control has passed a check or an edge.
type fact struct {
	relation
	from place
}

// collectFacts files each fact under the values that it can narrow.
func (a *Analysis) collectFacts() {
	for _, b := range a.Dom.Order {
		for i, v := range b.Values {
			a.position[v] = i
			switch v.Op {
			case ir.Check:
				a.addFacts(v.Args[0], true, place{before: v})
			case ir.Branch:
				a.addFacts(v.Args[0], true, edge(b, b.Succs[0]))
				a.addFacts(v.Args[0], false, edge(b, b.Succs[1]))
			}
		}
	}
}

func (a *Analysis) addFacts(cond *ir.Value, truth bool, from place) {
	list, _ := relations(a.f, cond, truth)
	for _, r := range list {
		subjects := []*ir.Value{r.x, r.y}
		if from.succ == nil && r.op != ir.Ne {
			subjects = subjects[:1] // a length learns little from its many indexes
		}
		for _, v := range subjects {
			if v.Op != ir.Const {
				a.facts[v] = append(a.facts[v], fact{r, from})
			}
			if base, ok := displaced(v); ok {
				a.facts[base] = append(a.facts[base], fact{r, from})
			}
		}
	}
}

// displaced finds x in x + constant.
func displaced(v *ir.Value) (x *ir.Value, ok bool) {
	if v.Op == ir.Add && v.Type == ir.I64 && v.Args[1].Op == ir.Const {
		return v.Args[0], true
	}
	return nil, false
}

// maxFacts keeps the Bounds of a long function from growing with the square of its length.
const maxFacts = 6

// factsAbout lists the latest facts about v that hold at a place.
func (a *Analysis) factsAbout(v *ir.Value, at place) []fact {
	var list []fact
	for _, f := range slices.Backward(a.facts[v]) {
		if len(list) < maxFacts && a.passed(f.from, at) {
			list = append(list, f)
		}
	}
	return list
}

// passed reports whether control cannot be at a place without having passed an earlier one.
func (a *Analysis) passed(earlier, at place) bool {
	from, to := earlier.before.Block, at.before.Block
	switch {
	case earlier.succ != nil:
		return earlier == at || a.Dom.Dominates(earlier.succ, to) && a.isOnlyEntry(from, earlier.succ)
	case from == to:
		return a.position[earlier.before] < a.position[at.before]
	}
	return a.Dom.Dominates(from, to)
}

// isOnlyEntry reports whether all other edges to a block come back from those that it dominates.
func (a *Analysis) isOnlyEntry(from, to *ir.Block) bool {
	entries := slices.DeleteFunc(slices.Clone(to.Preds), func(pred *ir.Block) bool { return a.Dom.Dominates(to, pred) })
	return len(entries) == 1 && entries[0] == from
}
