package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/bounds"
	"github.com/gokernel/gokernel/passes/calls"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A sliceMemory says which writes the reads of a slice depend on.
//
// A slice repeats its writes to the iteration's own variables and objects. It must
// make none to the caller's memory, so a later read gets such a value by other means.
type sliceMemory struct {
	u        *unit
	f        *ir.Func
	a        *bounds.Analysis
	flow     *flow
	scratch  scratchGroups
	follows  map[*ir.Block]map[*ir.Block]bool // the blocks to which each leads
	accesses map[*ir.Value]values             // see accessesOf
	needs    map[*ir.Value]*need
}

// A need is what it takes to have a value in a slice.
type need struct {
	repeated  values // writes to scratch memory
	forwarded values // stores to the caller's memory that a load may find
	apart     []plan.RegionPair
	hidden    bool // some of those stores go through other pointers than the load, which the text does not show
	obstacle  *obstacle
}

const (
	termWrites = "a term of an accumulator that the loop reads comes from code that has other effects; " +
		"compute the terms into a slice in a loop of their own"
	termRereads = "a term of an accumulator that the loop reads is loaded from memory that the iteration may have written, in a loop or a call; " +
		"keep the value in a variable, or split the loop"
)

func newSliceMemory(u *unit, f *ir.Func) *sliceMemory {
	m := &sliceMemory{
		u: u, f: f, a: u.bounds.Analyze(f, u.loop.Axes), flow: newFlow(append(u.funcs(), f), nothingSelected),
		follows: map[*ir.Block]map[*ir.Block]bool{}, accesses: map[*ir.Value]values{}, needs: map[*ir.Value]*need{},
	}
	m.scratch = groupScratch(f, m.flow)
	return m
}

// accessesOf lists the accesses that v makes, itself or by way of calls.
func (m *sliceMemory) accessesOf(v *ir.Value) values {
	if isAccess(v) {
		return values{v}
	}
	list, known := m.accesses[v]
	if !known && isCall(v) {
		for _, callee := range calls.Reached(v.Callee()) {
			list = append(list, slices.DeleteFunc(slices.Collect(callee.Values()), func(x *ir.Value) bool { return !isAccess(x) })...)
		}
		m.accesses[v] = list
	}
	return list
}

// writersFor lists the writes that must be in a slice with v.
func (m *sliceMemory) writersFor(v *ir.Value) (values, *obstacle) {
	if m.needs[v] == nil {
		m.needs[v] = m.findNeed(v)
	}
	n := m.needs[v]
	return slices.Concat(n.repeated, n.forwarded), n.obstacle
}

func (m *sliceMemory) hasEffect(v *ir.Value) bool {
	return slices.ContainsFunc(m.accessesOf(v), func(x *ir.Value) bool { return x.Op.Is(ir.Atomic) || m.flow.writesShared(x) }) ||
		v.Op == ir.Append || isCall(v) && calls.Having([]*ir.Func{v.Callee()}, isAppend)[v.Callee()]
}

func (m *sliceMemory) findNeed(v *ir.Value) *need {
	n := &need{}
	if v.Op == ir.Store { // one to the caller's memory is only ever forwarded
		return n
	}
	if m.hasEffect(v) {
		n.obstacle = &obstacle{v, termWrites}
		return n
	}
	reads := slices.DeleteFunc(slices.Clone(m.accessesOf(v)), writesMemory)
	if len(reads) == 0 {
		return n
	}
	for writer := range m.f.Values() {
		if len(m.accessesOf(writer)) == 0 || writer.Op == ir.Load || !m.mayPrecede(writer, v) {
			continue
		}
		for _, w := range m.accessesOf(writer) {
			for _, r := range reads {
				if writesMemory(w) && maySee(r, w) {
					m.relate(n, v, writer, r, w)
				}
			}
		}
	}
	return n
}

// maySee reports whether the types of a read and a write allow them to meet.
func maySee(r, w *ir.Value) bool {
	x, y := r.Ref(), w.Ref()
	return mayAlias(x, y) && (x == nil || y == nil || !x.IsTyped() || r.Moved() == w.Moved())
}

// relate adds to the need of reader, which makes the read r, what follows from the write w of writer.
func (m *sliceMemory) relate(n *need, reader, writer, r, w *ir.Value) {
	if m.scratch.share(reader, writer) {
		if intern(&n.repeated, writer); m.hasEffect(writer) {
			n.obstacle = &obstacle{writer, termWrites}
		}
	}
	if !m.flow.shared(r.Args[0]) || !m.flow.shared(w.Args[0]) {
		return
	}
	direct := r == reader && w == writer
	for _, read := range m.flow.sources(r.Args[0]) {
		for _, written := range m.flow.sources(w.Args[0]) {
			hidden := !m.sameObject(read, written, valueSet{})
			switch {
			case read.Op == ir.Input && written.Op == ir.Input && read.Aux != written.Aux:
				intern(&n.apart, m.u.regionPair(read, written))
			case hidden && (m.u.scan.trustsPointers || !sameField(r, w) || m.u.isAlone(read) || m.u.isAlone(written)), direct && m.misses(r, w):
			case direct && w.Op == ir.Store && !m.mayPrecede(w, w) && r.Moved() == w.Moved():
				intern(&n.forwarded, w)
				n.hidden = n.hidden || hidden
			default:
				n.obstacle = &obstacle{reader, termRereads}
			}
		}
	}
}

// sameField reports whether two accesses name the same field, or none. A pointer to a field that the loop also names is overlap further in.
func sameField(x, y *ir.Value) bool {
	return x.Ref() == nil || y.Ref() == nil || x.Ref().Field == y.Ref().Field
}

// isAlone reports whether a source is memory to which no pointer of the caller's leads.
func (u *unit) isAlone(source *ir.Value) bool {
	if source.Op != ir.Input {
		return false
	}
	v := u.inputs[inputIndex(source)].variable
	return v != nil && (v.Unaliased || v.Kind == ir.Constant)
}

func (u *unit) regionPair(read, written *ir.Value) plan.RegionPair {
	return plan.RegionPair{Read: u.regionOf[inputIndex(read)], Written: u.regionOf[inputIndex(written)]}
}
