package passes

import (
	"fmt"
	"slices"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/ir"
)

// reportRefusals reports the Go that the front end could not translate, where it may run.
func reportRefusals(u *unit) {
	for v := range u.values(ir.Refuse) {
		u.unfit(v, v.Aux.(ir.Reason))
	}
	for v := range u.values(ir.Call) {
		u.unfit(v, ir.Reason("it reaches "+v.Callee().Name+", which has no body in Go; call it outside the loop"))
	}
	if len(u.problems) > 0 {
		return
	}
	for _, f := range u.funcs() {
		for v := range f.Values() {
			if copiesOpaque(v) {
				u.unfit(v, "it uses an interface, map, channel or func value other than by comparing it with nil; read just the fields that the loop needs")
			}
		}
	}
}

// copiesOpaque reports whether v needs more of an opaque word than whether it is nil, which is all that a device is told.
func copiesOpaque(v *ir.Value) bool {
	isNil := func(a *ir.Value) bool { return a.IsConst(0) }
	if (v.Op == ir.Eq || v.Op == ir.Ne) && slices.ContainsFunc(v.Args, isNil) {
		return false
	}
	if v.Op == ir.Store && isOpaque(v) && !slices.ContainsFunc(origins(v.Args[0]), func(o *ir.Value) bool { return o.Op != ir.Local }) {
		return false // what counts is how it is used once it is loaded again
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
	pos := u.position(v)
	problem := diag.Problem{Note: diag.Note{Pos: pos.Outermost().Position, Text: fmt.Sprintf(format, args...)}}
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

// position is that of v, or of the loop if v has none.
func (u *unit) position(v *ir.Value) *ir.Pos {
	if v == nil || v.Pos == nil || !v.Pos.Outermost().IsValid() {
		return u.loop.Pos
	}
	return v.Pos
}
