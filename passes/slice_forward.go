package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// replaceSharedStores has each needed store to the caller's memory only note its address and
// value, and the loads that follow it look there. It tells the host what else they rely on.
func (m *sliceMemory) replaceSharedStores(needed valueSet) {
	const addressAt, valueAt = 0, 8
	var order values // a store comes after those that it may overwrite
	for _, b := range m.a.Dom.Order {
		order = append(order, slices.DeleteFunc(slices.Clone(b.Values), func(v *ir.Value) bool { return !needed[v] || m.needs[v] == nil })...)
	}
	known := m.f.NumValues
	notes := map[*ir.Value]*ir.Value{}
	for _, store := range order {
		if store.Op != ir.Store || !m.flow.writesShared(store) {
			continue
		}
		ir.AtEntry(m.f, func(b *ir.Builder) {
			notes[store] = b.EmitAux(ir.Local, ir.Ptr, &ir.Var{Kind: ir.Automatic, Name: "stored", Layout: &ir.Layout{Size: 2 * valueAt}})
			b.Emit(ir.Store, ir.Void, b.Offset(notes[store], addressAt), m.f.Const(ir.Ptr, 0))
		})
		ir.Before(store, func(b *ir.Builder) {
			b.Emit(ir.Store, ir.Void, b.Offset(notes[store], addressAt), store.Args[0])
			store.Become(ir.Store, b.Offset(notes[store], valueAt), store.Args[1])
		})
	}
	for _, v := range order {
		n := m.needs[v]
		for _, pair := range n.apart {
			intern(&m.u.Plan.Scan.Apart, pair)
		}
		m.u.Plan.TermsWrite = m.u.Plan.TermsWrite || n.hidden
		if len(n.forwarded) == 0 {
			continue
		}
		ir.Before(v, func(b *ir.Builder) {
			found := b.EmitAux(ir.Load, v.Type, v.Aux, v.Args[0])
			for _, store := range order {
				if slices.Contains(n.forwarded, store) {
					same := b.Op(ir.Eq, v.Args[0], b.Emit(ir.Load, ir.Ptr, b.Offset(notes[store], addressAt)))
					found = b.Op(ir.Select, same, b.Emit(ir.Load, v.Type, b.Offset(notes[store], valueAt)), found)
				}
			}
			v.Become(found.Op, found.Args...)
		})
	}
	for v := range m.f.Values() {
		needed[v] = needed[v] || v.ID >= known
	}
}
