package passes

import (
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
)

// A reach is a set of places that a pointer may point to, other than a thread's own variables.
type reach uint8

const (
	inHeap   reach = 1 << iota
	inOwn          // the caller's memory, in a part that belongs to the iteration
	inCommon       // any of the caller's memory

	inHost = inOwn | inCommon
)

// A flow follows pointers through the whole loop: into callees, back from them,
// and through memory, where words are told apart only by their Refs.
type flow struct {
	pointers []*ir.Value
	from     map[*ir.Value][]*ir.Value // the values that each may be, or be derived from, other than through memory
	stores   []store
	aliases  map[*ir.Ref][]*ir.Ref // for each word that is loaded, the words stored to that it may be
	reaches  map[*ir.Value]reach
}

// A store puts a pointer in memory.
type store struct {
	*ir.Value
	pointer *ir.Value
}

// newFlow asks selected whether an Offset picks the iteration's own part of the caller's memory.
func newFlow(funcs []*ir.Func, selected func(offset *ir.Value) bool) *flow {
	fl := &flow{from: map[*ir.Value][]*ir.Value{}, aliases: map[*ir.Ref][]*ir.Ref{}, reaches: map[*ir.Value]reach{}}
	var stored []*ir.Ref
	for _, f := range funcs {
		fl.link(f)
	}
	for _, s := range fl.stores {
		intern(&stored, s.Ref())
	}
	for _, p := range fl.pointers {
		if _, done := fl.aliases[p.Ref()]; readsMemory(p) && !done {
			fl.aliases[p.Ref()] = nil
			for _, ref := range stored {
				if mayAlias(p.Ref(), ref) {
					fl.aliases[p.Ref()] = append(fl.aliases[p.Ref()], ref)
				}
			}
		}
	}
	fl.spread(selected)
	return fl
}

func (fl *flow) link(f *ir.Func) {
	for _, p := range f.Params {
		if p.Type == ir.Ptr {
			fl.pointers = append(fl.pointers, p)
		}
	}
	for call := range calls.Sites(f) {
		for i, p := range call.Callee().Params {
			if p.Type == ir.Ptr {
				fl.from[p] = append(fl.from[p], call.Args[i])
			}
		}
	}
	for v := range f.Values() {
		if p, ok := storedPointer(v); ok {
			fl.stores = append(fl.stores, store{v, p})
		}
		if v.Type != ir.Ptr {
			continue
		}
		fl.pointers, fl.from[v] = append(fl.pointers, v), v.Derivations()
		if v.Op == ir.Extract {
			for _, b := range v.Args[0].Callee().Blocks {
				if end := b.End(); end.Op == ir.Return {
					fl.from[v] = append(fl.from[v], end.Args[v.Int])
				}
			}
		}
	}
}

func (fl *flow) spread(selected func(*ir.Value) bool) {
	inMemory := map[*ir.Ref]reach{}
	for changed := true; changed; {
		changed = false
		for _, s := range fl.stores {
			inMemory[s.Ref()] |= fl.reaches[s.pointer]
		}
		for _, p := range fl.pointers {
			var r reach
			for _, q := range fl.from[p] {
				r |= fl.reaches[q]
			}
			switch {
			case p.Op == ir.Input:
				r = inCommon
			case p.Op == ir.Alloc:
				r = inHeap
			case p.Op == ir.Offset && r&inCommon != 0 && selected(p):
				r = r&^inCommon | inOwn
			case readsMemory(p):
				r = behindWord(fl.reaches[p.Args[0]]&inHost, p.Ref())
				for _, ref := range fl.aliases[p.Ref()] {
					r |= inMemory[ref]
				}
			}
			if r&^fl.reaches[p] != 0 {
				fl.reaches[p] |= r
				changed = true
			}
		}
	}
}

// behindWord is where a pointer that the host has left in some memory may lead.
// What an iteration's element holds is its own too, but a pointer in a field may well be shared.
func behindWord(holder reach, ref *ir.Ref) reach {
	if holder != 0 && ref != nil && ref.Field != "" && (ref.Role == ir.Pointer || ref.Role == ir.DynamicValue) {
		return inCommon
	}
	return holder
}

// shared reports whether p may point to the caller's memory.
func (fl *flow) shared(p *ir.Value) bool { return fl.reaches[p]&inHost != 0 }

// writesShared reports whether v may write the caller's memory.
func (fl *flow) writesShared(v *ir.Value) bool { return writesMemory(v) && fl.shared(v.Args[0]) }

func nothingSelected(*ir.Value) bool { return false }
