package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// refuseEscapes refuses the variables that need a heap. A Local has one place
// in a thread's memory, so its address must not outlive the iteration, nor be
// in use when the Local is executed again.
func refuseEscapes(u *unit) {
	for _, f := range u.funcs() {
		loops := f.NaturalLoops(f.Dominators())
		repeats := func(local *ir.Value) bool {
			return loops.Innermost(local.Block) != nil || loops.Irreducible && local.Block != f.Entry()
		}
		held := heldLocals(f)
		for v := range f.Values() {
			if p, ok := storedPointer(v); ok {
				leaves := slices.ContainsFunc(origins(v.Args[0]), func(o *ir.Value) bool { return o.Op != ir.Local })
				if locals := held.targets(p); leaves && len(locals) > 0 || slices.ContainsFunc(locals, repeats) {
					u.unfit(v, "it stores the address of a variable that it has made, which needs a heap; store the value, or allocate before the loop")
				}
			}
			if v.Op == ir.Phi && v.Type == ir.Ptr && slices.ContainsFunc(held.targets(v), func(local *ir.Value) bool {
				loop := loops.Innermost(v.Block)
				return loop != nil && loop.Header == v.Block && loop.Contains(local.Block) || loops.Irreducible && repeats(local)
			}) {
				u.unfit(v, "it makes a variable in each round of an inner loop and keeps it for the next, which needs a heap; keep the value, not its address")
			}
		}
	}
}

// A holding is a Local whose address is in memory, in a word that ref describes.
type holding struct {
	local *ir.Value
	ref   *ir.Ref
}

type holdings []holding

func heldLocals(f *ir.Func) holdings {
	var held []holding
	for before := -1; before != len(held); {
		before = len(held)
		for v := range f.Values() {
			if p, ok := storedPointer(v); ok {
				for _, local := range holdings(held).targets(p) {
					intern(&held, holding{local, v.Ref()})
				}
			}
		}
	}
	return held
}

// targets lists the Locals that p may point into.
func (held holdings) targets(p *ir.Value) []*ir.Value {
	var locals []*ir.Value
	for _, o := range origins(p) {
		if o.Op == ir.Local {
			locals = append(locals, o)
		}
		for _, h := range held {
			if o.Op == ir.Load && mayAlias(o.Ref(), h.ref) {
				locals = append(locals, h.local)
			}
		}
	}
	return locals
}
