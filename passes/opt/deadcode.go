package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// DeadCode removes the values that no effect depends on. A store into a Local
// counts as an effect only if something that stays may read it.
func DeadCode(f *ir.Func) bool {
	confined := confinedLocals(f)
	unread := map[*ir.Value][]*ir.Value{} // the stores into each Local that has no live load yet
	var work []*ir.Value
	for v := range f.Values() {
		if v.Op == ir.Store && confined[root(v.Args[0]).ID] {
			local := root(v.Args[0])
			unread[local] = append(unread[local], v)
		} else if v.Op.Is(ir.Effect) {
			work = append(work, v)
		}
	}

	live := make([]bool, f.NumValues)
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if !live[v.ID] {
			live[v.ID] = true
			work = append(work, v.Args...)
			if v.Op == ir.Local { // which only a live load can have led to
				work = append(work, unread[v]...)
			}
		}
	}

	before := size(f.Blocks)
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return !live[v.ID] })
	}
	return size(f.Blocks) < before
}
