package passes

import (
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A usage says what the loop does with the memory behind each pointer. Inputs
// are told apart; pointers in memory are known only by their Refs.
type usage struct {
	inputs     map[int]marshal.Use
	loaded     map[ir.Ref]marshal.Use
	untracked  map[int]bool // inputs that are used other than by adding offsets and accessing the result
	capacities []*ir.Ref    // of the slices whose capacity the device loads
	changed    bool
}

func findUsage(u *unit) *usage {
	s := &usage{inputs: map[int]marshal.Use{}, loaded: map[ir.Ref]marshal.Use{}, untracked: map[int]bool{}}
	for _, x := range u.accesses {
		use := marshal.Follow
		if x.Op == ir.Store {
			use |= marshal.Write
		}
		s.mark(x.Args[0], use, x.root.Op == ir.Input)
	}
	for v := range u.values(ir.Load) {
		if ref := v.Ref(); ref != nil && ref.Role == ir.Capacity {
			s.capacities = append(s.capacities, ref)
		}
	}
	for v := range u.values(ir.Eq, ir.Ne) {
		if v.Args[0].Type == ir.Ptr && !v.Args[0].IsConst(0) && !v.Args[1].IsConst(0) {
			s.mark(v.Args[0], marshal.Follow, false)
			s.mark(v.Args[1], marshal.Follow, false)
		}
	}
	// A stored pointer may be loaded again, and then shares the fate of all that are loaded from such a word.
	for s.changed = true; s.changed; {
		s.changed = false
		for v := range u.values(ir.Store) {
			if p, ok := storedPointer(v); ok {
				s.mark(p, marshal.Follow|s.ofWord(v.Ref())&^marshal.Spare, false)
			}
		}
	}
	// An input that only meets a nil test, after a choice, must still reach the device as not nil.
	for v := range u.values(ir.Input) {
		if v.Type == ir.Ptr && s.inputs[inputIndex(v)] == 0 {
			s.mark(v, marshal.Follow, false)
		}
	}
	return s
}

func (s *usage) mark(p *ir.Value, use marshal.Use, tracked bool) {
	for _, o := range origins(p) {
		switch o.Op {
		case ir.Input:
			s.inputs[inputIndex(o)] |= use
			s.untracked[inputIndex(o)] = s.untracked[inputIndex(o)] || !tracked
		case ir.Load:
			s.changed = s.changed || use&^s.loaded[*o.Ref()] != 0
			s.loaded[*o.Ref()] |= use
		}
	}
}

// ofWord is the use of a pointer in a word that ref describes.
func (s *usage) ofWord(ref *ir.Ref) marshal.Use {
	var use marshal.Use
	for loaded, u := range s.loaded {
		if mayAlias(ref, &loaded) {
			use |= u
		}
	}
	if use != 0 && s.loadsCapacity(ref) {
		use |= marshal.Spare
	}
	return use
}

func (s *usage) loadsCapacity(data *ir.Ref) bool {
	if data == nil || data.Role != ir.SliceData {
		return false
	}
	for _, ref := range s.capacities {
		if ref.MayAlias(&ir.Ref{Role: ir.Capacity, Field: data.Field, Elem: data.Elem}) {
			return true
		}
	}
	return false
}

// ofInput is the use of the pointer that is input number index.
func (s *usage) ofInput(u *unit, index int) marshal.Use {
	const capacityOffset = 16
	data, ref := u.Plan.Inputs[index], u.inputs[index].ref
	spare := s.loadsCapacity(ref)
	for _, in := range u.Plan.Inputs {
		spare = spare || ref.Role == ir.SliceData && in.Kind == plan.LoadBits && in.Index == data.Index && in.Offset == data.Offset+capacityOffset
	}
	if spare {
		return s.inputs[index] | marshal.Spare
	}
	return s.inputs[index]
}
