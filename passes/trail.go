package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
)

// A trail is the pointers that a stretch of code, with all that it calls, may make from some given ones.
// Unlike a flow, it tells the objects that were there before the code from those that the code makes.
type trail struct {
	code  values
	holds valueSet
}

// How far a trail goes.
const (
	sameObjects = false
	allReached  = true // also to the pointers that are loaded from them
)

func followPointers(given, stretch values, deep bool) *trail {
	t := &trail{code: slices.Clone(stretch), holds: valueSet{}}
	var callees []*ir.Func
	for _, v := range stretch {
		if isCall(v) {
			callees = append(callees, v.Callee())
		}
	}
	for _, f := range calls.Reached(callees...) {
		t.code = slices.AppendSeq(t.code, f.Values())
	}
	for _, p := range given {
		t.holds[p] = true
	}
	var stored []word
	for known := -1; known != len(t.holds)+len(stored); {
		known = len(t.holds) + len(stored)
		for _, v := range t.code {
			switch p, stores := storedPointer(v); {
			case stores && t.holds[p]:
				intern(&stored, wordOf(v))
			case isCall(v):
				t.enter(v)
			}
			if v.Type == ir.Ptr && t.leadsTo(v, stored, deep) {
				t.holds[v] = true
			}
		}
	}
	return t
}

func (t *trail) has(p *ir.Value) bool { return t.holds[p] }

func (t *trail) enter(call *ir.Value) {
	for i, arg := range call.Args {
		if t.holds[arg] {
			for _, f := range calls.Choices(call.Callee()) {
				t.holds[f.Params[i]] = true
			}
		}
	}
}

func (t *trail) leadsTo(p *ir.Value, stored []word, deep bool) bool {
	switch {
	case readsMemory(p):
		return deep && t.holds[p.Args[0]] || slices.ContainsFunc(stored, wordOf(p).mayBe)
	case p.Op == ir.Extract:
		return slices.ContainsFunc(calls.Choices(p.Args[0].Callee()), func(f *ir.Func) bool {
			return slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return b.End().Op == ir.Return && t.holds[b.End().Args[p.Int]] })
		})
	}
	return slices.ContainsFunc(p.Derivations(), t.has)
}

// A word is what is known of the one that an access touches.
type word struct {
	ref   *ir.Ref
	local *ir.Value // that it is in, or nil if that is unknown
}

func wordOf(access *ir.Value) word {
	if root, _ := split(access.Args[0]); isLocal(root) {
		return word{access.Ref(), root}
	}
	return word{ref: access.Ref()}
}

func (w word) mayBe(other word) bool {
	return mayAlias(w.ref, other.ref) && (w.local == other.local || w.local == nil || other.local == nil)
}

// writes lists the code's writes through the trail's pointers.
func (t *trail) writes() values {
	return slices.DeleteFunc(slices.Clone(t.code), func(v *ir.Value) bool { return !writesMemory(v) || !t.holds[v.Args[0]] })
}

// accumulatorsIn follows an iteration's pointers to its partial result and its running state.
func (u *unit) accumulatorsIn(iteration *ir.Func) *trail {
	return followPointers(iteration.Params[len(u.loop.Axes):], slices.Collect(iteration.Values()), sameObjects)
}

// pointersInto lists those that a stretch of code uses but does not make.
func pointersInto(stretch values) (outer values) {
	own := valueSet{}
	for _, v := range stretch {
		own[v] = true
	}
	for _, v := range stretch {
		for _, p := range v.Args {
			if p.Type == ir.Ptr && p.Op != ir.Const && !own[p] {
				own[p], outer = true, append(outer, p)
			}
		}
	}
	return outer
}
