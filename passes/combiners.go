package passes

import (
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/passes/calls"
	"github.com/gokernel/gokernel/runtime/plan"
)

// describeCombiners says what they touch besides the partial results, so that the host can claim it before it runs them.
func describeCombiners(u *unit) {
	if !u.accumulates() {
		return
	}
	s, unseen := u.usageOfCombiners()
	if len(s.inputs)+len(s.loaded) == 0 && !unseen {
		return
	}
	shapes := newShapeTable(s)
	described := plan.Combiners{Partial: shapes.of(u.loop.Partial), Types: shapes.ofTypes(u.loop.Types), Unseen: unseen}
	for _, r := range u.Plan.Regions {
		if s.inputs[r.Input] != 0 {
			described.Regions = append(described.Regions, plan.Region{Input: r.Input, Target: shapes.target(u.inputs[r.Input].ref, s.inputs[r.Input])})
		}
	}
	described.Shapes = shapes.shapes
	u.Plan.Combiners = described
}

func (u *unit) combiners() []*ir.Func {
	if u.scan == nil {
		return []*ir.Func{u.combine}
	}
	return []*ir.Func{u.combine, u.scan.combine}
}

// usageOfCombiners has only the pointers that they access memory through. It also reports whether they may call unseen code.
func (u *unit) usageOfCombiners() (s *usage, unseen bool) {
	funcs := calls.Reached(u.combiners()...)
	fl := newFlow(funcs, nothingSelected)
	for _, f := range u.combiners() {
		for _, operand := range f.Params { // on the host, one may be the value before the loop
			fl.reaches[operand] = inCommon
		}
	}
	fl.spread(nothingSelected)

	s = newUsage()
	uses := map[*ir.Value]marshal.Use{}
	for _, f := range funcs {
		for v := range f.Values() {
			unseen = unseen || v.Op == ir.Unseen
			if s.noteCapacity(v); isAccess(v) && fl.shared(v.Args[0]) {
				uses[v.Args[0]] |= useBy(v)
			}
		}
	}
	fl.passBack(uses)
	for _, p := range fl.pointers {
		switch {
		case uses[p] == 0:
		case p.Op == ir.Input:
			s.inputs[inputIndex(p)] |= uses[p]
		case readsMemory(p) && fl.shared(p.Args[0]):
			s.loaded[*p.Ref()] |= uses[p]
		}
	}
	return s, unseen
}
