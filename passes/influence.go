package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
)

// An axisSet has bit k for axis k.
type axisSet uint8

const allAxes = ^axisSet(0)

// influences gives, by value ID, the axes whose counters may have a part in each value of an iteration.
func influences(f *ir.Func, a *bounds.Analysis, axes int) []axisSet {
	dealt := dealing(f)
	sets := make([]axisSet, f.NumValues)
	for k, p := range f.Params {
		if sets[p.ID] = 1 << k; k >= axes {
			sets[p.ID] = allAxes
		}
	}
	for changed := true; changed; {
		changed = false
		for v := range f.Values() {
			var set axisSet
			for _, arg := range v.Args {
				set |= sets[arg.ID]
			}
			switch loop := headedLoop(a, v); {
			case dealt[v] != nil:
				set = sets[dealt[v].ID]
			case loop != nil:
				for _, b := range loop.Blocks {
					set |= sets[b.End().ID] // the branches decide how far it goes
				}
			case !v.Op.Is(ir.Pure) && v.Op != ir.Load && !v.Op.Is(ir.Terminator): // a choice, a fresh variable, or what a callee gives
				set = allAxes
			}
			changed = changed || set != sets[v.ID]
			sets[v.ID] = set
		}
	}
	return sets
}

// dealing maps the values that deal out an inner loop's iterations, which change nothing of
// what those do, to what decides that: for the number of a turn, how many there are.
func dealing(f *ir.Func) map[*ir.Value]*ir.Value {
	dealt := map[*ir.Value]*ir.Value{}
	for v := range f.Values() {
		switch v.Op {
		case ir.Turn:
			dealt[v.Args[0]] = v.Args[1]
		case ir.Claim:
			dealt[v], dealt[v.Args[0]] = f.Bool(true), f.Bool(true)
		}
	}
	return dealt
}

// headedLoop is the loop of which v is a variable, or nil.
func headedLoop(a *bounds.Analysis, v *ir.Value) *ir.NaturalLoop {
	if loop := a.Loops.Innermost(v.Block); v.Op == ir.Phi && loop != nil && loop.Header == v.Block {
		return loop
	}
	return nil
}

// A condition decides whether control goes on toward some block.
type condition struct {
	*ir.Value
	toward bool // the truth with which it does
}

// conditions lists those that decide whether control reaches target.
func conditions(a *bounds.Analysis, target *ir.Block) []condition {
	leads := map[*ir.Block]bool{target: true}
	for work := []*ir.Block{target}; len(work) > 0; work = work[1:] {
		b := work[0]
		loop := a.Loops.Innermost(b)
		surrounds := loop != nil && loop.Header == b && loop.Contains(target)
		for _, pred := range b.Preds {
			nextRound := surrounds && loop.Contains(pred)
			if !leads[pred] && !nextRound {
				leads[pred], work = true, append(work, pred)
			}
		}
	}
	var list []condition
	for _, b := range a.Dom.Order {
		away := slices.IndexFunc(b.Succs, func(s *ir.Block) bool { return !leads[s] && s.End().Op != ir.Panic })
		if leads[b] && b != target && b.End().Op == ir.Branch && away >= 0 {
			list = append(list, condition{b.End().Args[0], away == 1})
		}
	}
	return list
}

// sides holds the terms of both integers that c compares, if it compares integers.
func (c condition) sides(a *bounds.Analysis) (p bounds.Pattern, ok bool) {
	if !c.Op.Is(ir.Comparison) || !c.Args[0].Type.IsInt() {
		return p, false
	}
	return a.Pattern(c.Args), true
}
