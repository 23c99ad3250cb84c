package opt

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// Inline replaces each Call in f for which body gives a function by a copy of
// that function, which is not f. It leaves the calls in those copies alone.
func Inline(f *ir.Func, body func(call *ir.Value) *ir.Func) bool {
	results := map[*ir.Value][]*ir.Value{}
	for _, b := range f.Blocks {
		// Going backwards, splitting the block moves each value once.
		for at, call := range slices.Backward(b.Values) {
			if call.Op != ir.Call {
				continue
			}
			if callee := body(call); callee != nil {
				results[call] = splice(call, at, callee)
			}
		}
	}
	if len(results) == 0 {
		return false
	}
	prune(f)
	for v := range f.Values() {
		if v.Op == ir.Extract && results[v.Args[0]] != nil {
			v.Replace(results[v.Args[0]][v.Int])
		}
	}
	f.Sweep()
	return true
}

// splice puts a copy of body in place of the call at position at of its block, and returns its results.
func splice(call *ir.Value, at int, body *ir.Func) []*ir.Value {
	f := call.Block.Func
	for i, p := range body.Params {
		suggestName(call.Args[i], p.Name)
	}
	rest := call.Block.Split(at + 1)
	blocks := f.Graft(body, call.Args)
	(&ir.Builder{Func: f, Block: call.Block, Pos: call.Pos}).Jump(blocks[0])

	phis := make([]*ir.Value, len(body.Results))
	for i, t := range body.Results {
		phis[i] = f.NewValue(ir.Phi, t)
	}
	rest.Insert(0, phis...)
	chain := callChain{nil: call.Pos}
	for _, b := range blocks {
		for _, v := range b.Values {
			if v.Pos != nil && call.Pos != nil {
				v.Pos = chain.extend(v.Pos)
			}
		}
		if end := b.End(); end.Op == ir.Return {
			link(b, rest, end.Args)
			end.Become(ir.Jump)
		}
	}
	call.Remove()
	return phis
}

// A callChain maps the positions in a callee to their copies for one call, and nil to the call's own.
type callChain map[*ir.Pos]*ir.Pos

func (c callChain) extend(p *ir.Pos) *ir.Pos {
	if c[p] == nil {
		inlined := *p
		inlined.Caller = c.extend(p.Caller)
		c[p] = &inlined
	}
	return c[p]
}
