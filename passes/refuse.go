package passes

import (
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/passes/calls"
)

// reportRefusals reports the Go that the front end could not translate, where it may run.
func reportRefusals(u *unit) {
	for v := range u.values(ir.Refuse) {
		u.unfit(v, v.Aux.(ir.Reason))
	}
	if len(u.problems) > 0 {
		return
	}
	for _, f := range u.funcs() {
		for v := range f.Values() {
			if opensOpaque(v) {
				u.unfit(v, "it uses a channel or an unsafe.Pointer from memory other than by comparing or copying it; read just the fields that the loop needs")
			}
		}
	}
}

func isUnfit(v *ir.Value) bool { return v.Op == ir.Refuse || opensOpaque(v) }

// opensOpaque reports whether v may do more with an opaque word than compare or copy it. A device has only a handle for it.
func opensOpaque(v *ir.Value) bool {
	if v.Op == ir.Eq || v.Op == ir.Ne || v.Op == ir.Unseen || v.Op == ir.Store && isOpaque(v) {
		return false
	}
	return slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Op == ir.Load && isOpaque(a) })
}

func isOpaque(access *ir.Value) bool { return access.Ref() != nil && access.Ref().Role == ir.Opaque }

func (u *unit) unfit(v *ir.Value, why ir.Reason) {
	u.refuse(v, "%s cannot run on a device: %s", u.loop.Func, why)
}

// refuse reports a problem at the place in the loop's own text that leads to v, with the calls between them.
// One problem a line is enough: the others there mostly follow from it.
func (u *unit) refuse(v *ir.Value, format string, args ...any) {
	u.refuseAt(u.fromLoop(v), fmt.Sprintf(format, args...))
}

func (u *unit) refuseAt(pos *ir.Pos, text string) {
	problem := diag.Problem{Note: diag.Note{Pos: pos.Outermost().Position, Text: text}}
	if slices.ContainsFunc(u.problems, func(p diag.Problem) bool {
		return p.Pos.Filename == problem.Pos.Filename && p.Pos.Line == problem.Pos.Line
	}) {
		return
	}
	if pos.Caller != nil {
		problem.Chain = []diag.Note{{Pos: pos.Position, Text: "the cause is here"}}
	}
	for ; pos.Caller != nil; pos = pos.Caller {
		problem.Chain = append(problem.Chain, diag.Note{Pos: pos.Caller.Position, Text: "calls " + pos.Func})
	}
	slices.Reverse(problem.Chain)
	u.problems = append(u.problems, problem)
}

// keepOrder leaves the loop to the host because of v, which might make its results wrong.
func (u *unit) keepOrder(v *ir.Value, reason string) {
	if u.Plan.InOrder != "" {
		return
	}
	at := u.fromLoop(v).Outermost()
	u.Plan.InOrder = fmt.Sprintf("%s:%d: %s", at.File, at.Line, reason)
}

// position is that of v, or of the loop if v has none.
func (u *unit) position(v *ir.Value) *ir.Pos {
	if v == nil || v.Pos == nil || !v.Pos.Outermost().IsValid() {
		return u.loop.Pos
	}
	return v.Pos
}

// fromLoop is the position of v, with the shortest chain of calls that leads there from the loop's own text.
func (u *unit) fromLoop(v *ir.Value) *ir.Pos {
	if v == nil {
		return u.loop.Pos
	}
	entered := map[*ir.Func]*ir.Value{} // by this call
	for work := u.roots(); len(work) > 0; work = work[1:] {
		for call := range calls.Sites(work[0]) {
			if callee := call.Callee(); entered[callee] == nil {
				entered[callee], work = call, append(work, callee)
			}
		}
	}
	var chain []ir.Pos // innermost first
	for ; v != nil; v = entered[v.Block.Func] {
		pos := v.Pos
		if u.isRoot(v.Block.Func) {
			pos = u.position(v)
		}
		for ; pos != nil; pos = pos.Caller {
			if pos.IsValid() && !pos.Hidden {
				chain = append(chain, *pos)
			}
		}
	}
	if len(chain) == 0 {
		return u.loop.Pos
	}
	for i := range chain {
		if chain[i].Caller = nil; i+1 < len(chain) {
			chain[i].Caller = &chain[i+1]
		}
	}
	return &chain[0]
}
