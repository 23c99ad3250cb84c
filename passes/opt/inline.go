package opt

import (
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// maxValues is the size past which a function is not made to grow.
const maxValues = 200_000

// Inline replaces every call of a function that has blocks by its body,
// transitively, and does not modify the callees. A call that is recursive, or
// that would make f too large, becomes a Refuse.
func Inline(f *ir.Func) bool {
	return inliner{f: nil}.inlineCalls(f)
}

// An inliner holds the simplified, call-free body of each callee: nil while it is being made.
type inliner map[*ir.Func]*ir.Func

// body is what to put in place of a call of callee, or nil if that call is recursive.
func (in inliner) body(callee *ir.Func) *ir.Func {
	if _, seen := in[callee]; !seen {
		in[callee] = nil
		body := callee.Clone(callee.Name)
		Simplify(body) // first, so that calls in dead branches cost nothing
		if in.inlineCalls(body) {
			Simplify(body)
		}
		in[callee] = body
	}
	return in[callee]
}

func (in inliner) inlineCalls(f *ir.Func) bool {
	results := map[*ir.Value][]*ir.Value{}
	total := size(f.Blocks)
	for _, b := range f.Blocks {
		// Going backwards, splitting the block moves each value once.
		for at, call := range slices.Backward(b.Values) {
			if call.Op != ir.Call || len(call.Callee().Blocks) == 0 {
				continue
			}
			name := call.Callee().Name
			switch body := in.body(call.Callee()); {
			case body == nil:
				results[call] = refuse(call, at, fmt.Sprintf("it calls %s recursively; rewrite the recursion as a loop", name))
			case total+size(body.Blocks) > maxValues:
				results[call] = refuse(call, at, fmt.Sprintf(
					"inlining %s makes the kernel larger than %d operations; make fewer calls, or make them from a loop", name, maxValues))
			default:
				total += size(body.Blocks)
				results[call] = splice(call, at, body)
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

// refuse turns the call at position at of its block into a Refuse, and returns stand-ins for its results.
func refuse(call *ir.Value, at int, reason string) []*ir.Value {
	refusal := func(t ir.Type) *ir.Value {
		v := call.Block.Func.NewValue(ir.Refuse, t)
		v.Aux, v.Pos = ir.Reason(reason), call.Pos
		call.Block.Insert(at, v)
		return v
	}
	var results []*ir.Value
	for _, t := range call.Callee().Results {
		results = append(results, refusal(t))
	}
	if results == nil {
		refusal(ir.Void)
	}
	call.Remove()
	return results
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
