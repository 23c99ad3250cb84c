package calls

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/opt"
)

// Sizes, in values, up to which a callee is inlined.
const (
	tinySize      = 40   // no longer than a call
	revealingSize = 300  // given a variable's address, or a func that it may then call directly
	leafSize      = 400  // plain arithmetic, where a call would cost registers and hide the bounds of indexes
	crowdedSize   = 2000 // a caller that takes no more of the last two
	largestSize   = 2500 // drivers take more than linear time to compile a function

	maxRounds = 32 // each may make more calls direct, for ever if a function is passed to itself
)

// An Inliner makes simplified copies of functions, in which calls are inlined bottom-up.
// It never changes the functions that it is given.
type Inliner struct {
	copies     map[*ir.Func]*ir.Func // a copy is its own
	open       map[*ir.Func]bool     // their callees are being copied
	kept       map[*ir.Func]bool     // they stay functions; one on each cycle of calls does
	sites      map[*ir.Func]int      // how many calls each has, once that is known
	everything bool
}

// NewInliner returns an Inliner that has made no copies yet.
func NewInliner() *Inliner {
	return &Inliner{copies: map[*ir.Func]*ir.Func{}, open: map[*ir.Func]bool{}, kept: map[*ir.Func]bool{}}
}

// Flatten inlines all that f calls, short of recursion and of the functions to keep.
func Flatten(f *ir.Func, keep ...*ir.Func) {
	in := NewInliner()
	in.everything = true
	for _, g := range append(keep, f) {
		in.Keep(g)
	}
	in.expand(f)
}

// Keep has f stay a function, unless just one call leads to it.
func (in *Inliner) Keep(f *ir.Func) { in.copies[f], in.kept[f] = f, true }

// Copy returns the copy of f, whose callees are copies too.
func (in *Inliner) Copy(f *ir.Func) *ir.Func {
	if g := in.copies[f]; g != nil {
		in.kept[g] = in.kept[g] || in.open[g]
		return g
	}
	g := f.Clone(f.Name)
	in.copies[f], in.copies[g] = g, g
	in.expand(g)
	return g
}

func (in *Inliner) expand(f *ir.Func) {
	if len(f.Blocks) == 0 {
		return
	}
	in.open[f] = true
	defer delete(in.open, f)
	for round := 0; ; round++ {
		opt.Simplify(f) // first, so that calls in dead branches cost nothing
		for call := range Sites(f) {
			call.Aux = in.Copy(resolve(call))
		}
		total := size(f)
		if round == maxRounds || !opt.Inline(f, func(call *ir.Value) *ir.Func {
			if !in.wants(call, total) {
				return nil
			}
			total += size(call.Callee())
			return call.Callee()
		}) {
			return
		}
	}
}

// Absorb inlines the copies that only one call in all that the roots reach leads to.
func (in *Inliner) Absorb(roots ...*ir.Func) {
	reached := Reached(roots...)
	in.sites = map[*ir.Func]int{}
	defer func() { in.sites = nil }()
	for _, f := range reached {
		in.copies[f] = f
		for _, callee := range callees(f) {
			in.sites[callee]++
		}
	}
	for _, f := range reached {
		if slices.ContainsFunc(slices.Collect(Sites(f)), func(call *ir.Value) bool { return call.Op == ir.Call && in.wants(call, 0) }) {
			in.expand(f)
		}
	}
}

// wants decides on a call in a function of the given size.
func (in *Inliner) wants(call *ir.Value, total int) bool {
	callee := call.Callee()
	if len(callee.Blocks) == 0 || in.open[callee] || in.kept[callee] && in.sites[callee] != 1 || slices.Contains(callees(callee), callee) {
		return false
	}
	switch n := size(callee); {
	case in.everything:
		return true
	case total+n > largestSize:
		return false
	case in.sites[callee] == 1:
		return true
	case callee.Shared:
		return false
	case n <= tinySize:
		return true
	case total > crowdedSize || call.Block.End().Op == ir.Panic:
		return false
	case isLeaf(callee):
		return n <= leafSize
	default:
		return n <= revealingSize && slices.ContainsFunc(call.Args, reveals)
	}
}

func isLeaf(f *ir.Func) bool {
	return !holds(f, func(v *ir.Value) bool { return v.Op == ir.Call || v.Op == ir.Try || v.Op == ir.Alloc })
}

func reveals(arg *ir.Value) bool {
	for arg.Op == ir.Offset {
		arg = arg.Args[0]
	}
	return arg.Op == ir.MakeFunc || arg.Op == ir.Local
}

func size(f *ir.Func) (n int) {
	for _, b := range f.Blocks {
		n += len(b.Values)
	}
	return n
}
