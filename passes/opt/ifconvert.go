package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// A branch is converted if each arm has at most maxArm values, and they meet at no more than maxSelects phis that differ.
const (
	maxArm     = 6
	maxSelects = 8
)

// IfConvert removes branches around a little pure arithmetic by computing it in
// any case: the phis after it become Selects, and the conditions of && and ||
// are joined by And and Or. It works from the inside out, running Fold and Tidy after each level.
func IfConvert(f *ir.Func) bool {
	changed := prune(f)
	for {
		converted := false
		for _, b := range slices.Backward(f.Blocks) {
			converted = b.End().Op == ir.Branch && (convertChoice(b) || convertChain(b, 0) || convertChain(b, 1)) || converted
		}
		if !converted {
			return changed
		}
		Fold(f)
		Tidy(f)
		changed = true
	}
}

// isArm reports whether b has one predecessor, in which its values could cheaply be computed.
func isArm(b *ir.Block) bool {
	body := b.Values[:len(b.Values)-1]
	return len(b.Preds) == 1 && len(body) <= maxArm && !slices.ContainsFunc(body, func(v *ir.Value) bool {
		return !speculable(v) || v.Op == ir.FDiv || v.Op == ir.FSqrt
	})
}

// convertChoice converts a diamond or triangle that starts at b.
func convertChoice(b *ir.Block) bool {
	ways, ends := [2]*ir.Block{b, b}, [2]*ir.Block(b.Succs)
	for i, s := range b.Succs {
		if isArm(s) && len(s.Succs) == 1 {
			ways[i], ends[i] = s, s.Succs[0]
		}
	}
	join := ends[0]
	if join != ends[1] {
		return false
	}
	operands, ok := absorb(b, ways, join)
	if !ok {
		return false
	}
	for _, way := range ways {
		unlinkAll(way)
	}
	unlinkAll(b)
	b.End().Become(ir.Jump)
	link(b, join, operands)
	return true
}

// convertChain makes one branch of that of b and that of its successor i, if they share a target.
func convertChain(b *ir.Block, i int) bool {
	arm, shared := b.Succs[i], b.Succs[1-i]
	at := slices.Index(arm.Succs, shared)
	if !isArm(arm) || len(arm.Succs) != 2 || at < 0 {
		return false
	}
	ways := [2]*ir.Block{b, b}
	ways[i] = arm
	operands, ok := absorb(b, ways, shared)
	if !ok {
		return false
	}
	second := arm.End().Args[0]
	if at == i {
		second = emitBeforeEnd(b, ir.Not, second)
	}
	b.End().Args[0] = emitBeforeEnd(b, [2]ir.Op{ir.And, ir.Or}[i], b.End().Args[0], second)
	for k, phi := range shared.Phis() {
		phi.Args[shared.PredIndex(b)] = operands[k]
	}
	other := arm.Succs[1-at]
	retarget(b, arm, other, incoming(arm, other))
	unlinkAll(arm)
	return true
}

// absorb moves into b the values of the two ways by which its branch leads to
// join, and returns what the phis there should take from b instead. A direct way is b itself.
func absorb(b *ir.Block, ways [2]*ir.Block, join *ir.Block) (operands []*ir.Value, ok bool) {
	operands, others := incoming(ways[0], join), incoming(ways[1], join)
	var differing []int
	for i := range operands {
		if operands[i] != others[i] {
			differing = append(differing, i)
		}
	}
	if len(differing) > maxSelects {
		return nil, false
	}
	for _, way := range ways {
		if way != b {
			last := len(way.Values) - 1
			insertBeforeEnd(b, way.Values[:last]...)
			way.Values = way.Values[last:]
		}
	}
	for _, i := range differing {
		operands[i] = emitBeforeEnd(b, ir.Select, b.End().Args[0], operands[i], others[i])
		operands[i].Name = join.Values[i].Name
	}
	return operands, true
}

// emitBeforeEnd adds to b an operation that has the type of its last operand.
func emitBeforeEnd(b *ir.Block, op ir.Op, args ...*ir.Value) *ir.Value {
	v := b.Func.NewValue(op, args[len(args)-1].Type, args...)
	v.Pos = b.End().Pos
	insertBeforeEnd(b, v)
	return v
}
