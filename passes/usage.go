package passes

import (
	"slices"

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
}

func newUsage() *usage {
	return &usage{inputs: map[int]marshal.Use{}, loaded: map[ir.Ref]marshal.Use{}, untracked: map[int]bool{}}
}

func findUsage(u *unit) *usage {
	s := newUsage()
	uses := map[*ir.Value]marshal.Use{} // other than the accesses that regions describe
	for _, x := range u.accesses {
		if x.root.Op == ir.Input {
			s.inputs[inputIndex(x.root)] |= useBy(x.Value)
		} else {
			uses[x.root] |= useBy(x.Value)
		}
	}
	for _, f := range u.funcs() {
		for v := range f.Values() {
			s.noteCapacity(v)
			if u.comparesBins(v) {
				continue
			}
			for _, p := range needsAddress(v) {
				uses[p] |= marshal.Follow
			}
		}
	}
	u.flow.passBack(uses)
	for _, p := range u.flow.pointers {
		switch {
		case p.Op == ir.Input:
			s.inputs[inputIndex(p)] |= uses[p] | marshal.Follow // even a nil test, after a choice, needs some address
			s.untracked[inputIndex(p)] = s.untracked[inputIndex(p)] || uses[p] != 0
		case readsMemory(p) && u.flow.shared(p.Args[0]):
			s.loaded[*p.Ref()] |= uses[p]
		}
	}
	return s
}

func useBy(access *ir.Value) marshal.Use {
	if writesMemory(access) {
		return marshal.Follow | marshal.Write
	}
	return marshal.Follow
}

func (s *usage) noteCapacity(v *ir.Value) {
	if ref := v.Ref(); v.Op == ir.Load && ref != nil && ref.Role == ir.Capacity {
		intern(&s.capacities, ref)
	}
}

// needsAddress lists the pointers of which v needs more than whether they are nil, without accessing what they point to.
func needsAddress(v *ir.Value) []*ir.Value {
	if p, ok := storedPointer(v); ok {
		if v.Op == ir.AtomicCAS {
			return v.Args[1:]
		}
		return []*ir.Value{p} // it may come back to the host
	}
	switch v.Op {
	case ir.Eq, ir.Ne, ir.Distance, ir.Bitcast, ir.FuncCode:
		if v.Args[0].Type == ir.Ptr && !slices.ContainsFunc(v.Args, isNil) {
			return v.Args
		}
	}
	return nil
}

// passBack gives each pointer the uses of all that it may become.
func (fl *flow) passBack(uses map[*ir.Value]marshal.Use) {
	ofWord := map[*ir.Ref]marshal.Use{}
	for changed := true; changed; {
		changed = false
		add := func(p *ir.Value, use marshal.Use) {
			if use&^uses[p] != 0 && fl.shared(p) {
				uses[p] |= use
				changed = true
			}
		}
		for _, p := range slices.Backward(fl.pointers) {
			for _, q := range fl.from[p] {
				add(q, uses[p])
			}
			if readsMemory(p) {
				for _, ref := range fl.aliases[p.Ref()] {
					ofWord[ref] |= uses[p]
				}
			}
		}
		for _, s := range fl.stores {
			add(s.pointer, ofWord[s.Ref()])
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
	return data.Role == ir.SliceData && slices.ContainsFunc(s.capacities, (&ir.Ref{Role: ir.Capacity, Field: data.Field, Elem: data.Elem}).MayAlias)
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
