package passes

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
)

// checkRetainedTerms looks at the terms of combiners that hold pointers. A partial result keeps
// such a term and combines it later, so the iteration must not change it meanwhile.
func checkRetainedTerms(u *unit) {
	if !u.accumulates() {
		return
	}
	r := retention{unit: u, reads: u.readsBehindOperands(), seen: valueSet{}}
	if len(r.reads) == 0 {
		return
	}
	r.accumulators = u.accumulatorsIn(u.iterate)
	for _, w := range r.accumulators.writes() {
		if term, ok := storedPointer(w); ok && term.Op != ir.Const && (w.Ref() == nil || w.Ref().Role != ir.StringData) {
			r.checkAfter(w, values{term})
		}
	}
}

// readsBehindOperands lists the combiners' loads through the pointers in partial results.
func (u *unit) readsBehindOperands() (reads values) {
	for _, f := range u.combiners() {
		code := slices.Collect(f.Values())
		operands, reached := followPointers(f.Params, code, sameObjects), followPointers(f.Params, code, allReached)
		for _, v := range reached.code {
			if v.Op == ir.Load && reached.has(v.Args[0]) && !operands.has(v.Args[0]) {
				reads = append(reads, v)
			}
		}
	}
	return reads
}

type retention struct {
	*unit
	reads        values
	accumulators *trail
	seen         valueSet // the calls that have been checked
}

// checkAfter follows the pointers that may lead into a term, from where it has been kept to the end of the iteration.
func (r retention) checkAfter(kept *ir.Value, term values) {
	f := kept.Block.Func
	related := r.relatives(f, term)
	live := slices.DeleteFunc(livePointers(kept), func(p *ir.Value) bool { return !related[p] })
	changes := func(w *ir.Value) bool {
		return !r.accumulators.has(w.Args[0]) && slices.ContainsFunc(r.reads, w.MayMeet)
	}
	if slices.ContainsFunc(followPointers(live, valuesAfter(kept, nil), allReached).writes(), changes) {
		r.keepOrder(kept, "the iteration may change what this term points to before it is combined; pass a copy")
	}
	for _, caller := range r.funcs() {
		for call := range calls.Sites(caller) {
			if call.Callee() == f && !r.seen[call] {
				r.seen[call] = true
				r.checkAfter(call, append(handsOver(call), call))
			}
		}
	}
}

// relatives is the pointers of f that may lead to the same objects as some given ones, other than by way of an accumulator.
func (r retention) relatives(f *ir.Func, given values) valueSet {
	groups := scratchGroups{}
	join := func(members values) {
		for _, m := range members {
			if groups[m] == nil {
				groups[m] = m
			}
		}
		groups.join(members)
	}
	for v := range f.Values() {
		if _, stores := storedPointer(v); stores || v.Type == ir.Ptr || isCall(v) {
			join(slices.DeleteFunc(append(values{v}, v.Args...), func(m *ir.Value) bool {
				return m != v && m.Type != ir.Ptr && !isCall(m) || m.Op == ir.Const || r.accumulators.has(m)
			}))
		}
	}
	join(given)
	related := valueSet{}
	for m := range groups {
		related[m] = groups.first(m) == groups.first(given[0])
	}
	return related
}

// livePointers lists those that are used after v before they are made anew.
func livePointers(v *ir.Value) (live values) {
	f := v.Block.Func
	for _, p := range slices.AppendSeq(slices.Clone(f.Params), f.Values()) {
		if p.Type == ir.Ptr && slices.ContainsFunc(valuesAfter(v, p), func(user *ir.Value) bool { return uses(user, p) }) {
			live = append(live, p)
		}
	}
	return live
}

// uses counts the operand of a phi as used on the way there.
func uses(user, p *ir.Value) bool {
	passes := func(next *ir.Block) bool {
		edge := next.PredIndex(user.Block)
		return slices.ContainsFunc(next.Values, func(v *ir.Value) bool { return v.Op == ir.Phi && v.Args[edge] == p })
	}
	return user.Op != ir.Phi && slices.Contains(user.Args, p) || user.Op.Is(ir.Terminator) && slices.ContainsFunc(user.Block.Succs, passes)
}

// valuesAfter lists what control may reach from v without passing end, which may be nil.
func valuesAfter(v, end *ir.Value) (after values) {
	entered := map[*ir.Block]bool{}
	var walk func(b *ir.Block, rest values)
	walk = func(b *ir.Block, rest values) {
		if at := slices.Index(rest, end); at >= 0 {
			after = append(after, rest[:at]...)
			return
		}
		after = append(after, rest...)
		for _, next := range b.Succs {
			if !entered[next] {
				entered[next] = true
				walk(next, next.Values)
			}
		}
	}
	walk(v.Block, v.Block.Values[slices.Index(v.Block.Values, v)+1:])
	return after
}
