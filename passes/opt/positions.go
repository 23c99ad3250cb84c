package opt

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// A shorter chain saves less than it takes to widen its result.
const minPositions = 4

// NarrowPositions finds chains of Selects that each keep a 64-bit number or replace it by one base plus
// a constant, as an unrolled search for an index does. It has them choose among the constants, in
// 32 bits, and adds the base once. A link then takes a GPU one instruction instead of four.
func NarrowPositions(f *ir.Func) (changed bool) {
	uses, taken := f.Uses(), map[*ir.Value]bool{}
	for _, b := range f.Blocks {
		for i := len(b.Values) - 1; i >= 0; i-- {
			last := b.Values[i]
			if taken[last] {
				continue
			}
			for arm := 1; arm <= 2 && isLongSelect(last); arm++ {
				base, _ := asPosition(last.Args[arm])
				links, first := chainTo(last, base, uses)
				if len(links) < minPositions {
					continue
				}
				for _, l := range links {
					taken[l.Value] = true
				}
				narrowChain(i, links, base, first)
				changed = true
				break
			}
		}
	}
	return changed
}

// A choice is a link of a chain: one of its arms is a position, and the other is the link before it.
type choice struct {
	*ir.Value
	arm    int
	offset int64
}

func isLongSelect(v *ir.Value) bool { return v.Op == ir.Select && v.Type == ir.I64 }

func asPosition(v *ir.Value) (base *ir.Value, offset int64) {
	if v.Op == ir.Add && v.Args[1].Op == ir.Const && math.MinInt32 < v.Args[1].Int && v.Args[1].Int <= math.MaxInt32 {
		return v.Args[0], v.Args[1].Int
	}
	return v, 0
}

// chainTo returns the links that end with last, latest first, and what the earliest of them may keep.
func chainTo(last, base *ir.Value, uses [][]*ir.Value) (links []choice, first *ir.Value) {
	v := last
	for isLongSelect(v) && v.Block == last.Block && (v == last || v.ID < len(uses) && len(uses[v.ID]) == 1) {
		arm := 1 + slices.IndexFunc(v.Args[1:], func(arg *ir.Value) bool {
			from, _ := asPosition(arg)
			return from == base
		})
		if arm == 0 {
			break
		}
		_, offset := asPosition(v.Args[arm])
		links, v = append(links, choice{v, arm, offset}), v.Args[3-arm]
	}
	return links, v
}

// narrowChain rewrites a chain whose last link has this index in its block.
func narrowChain(index int, links []choice, base, first *ir.Value) {
	last := links[0].Value
	block := last.Block
	rest := slices.Clone(block.Values[index:])
	block.Values = block.Values[:index:index]
	b := &ir.Builder{Func: block.Func, Block: block, Pos: last.Pos}

	none := b.Func.Const(ir.I32, math.MinInt32)
	chosen := none
	for _, l := range slices.Backward(links) {
		args := []*ir.Value{l.Args[0], chosen, chosen}
		args[l.arm] = b.Func.Const(ir.I32, l.offset)
		chosen = b.Op(ir.Select, args...)
	}
	last.Args = []*ir.Value{b.Op(ir.Eq, chosen, none), first, b.Op(ir.Add, base, b.Resize(chosen, ir.I64, true))}
	block.Values = append(block.Values, rest...)
}
