package outline

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// LeavePrefix starts the name of the generic function that a probe's iteration
// calls last when it leaves its loop, with the address of a fresh exit record.
const LeavePrefix = "gokernelLeave_"

// wayField of an exit record is the number of the exit, counted from 1.
const wayField = "way"

// declareRecord declares the type of the loop's exit record, if it has one.
func (r rendering) declareRecord() string {
	if r.exits == nil {
		return ""
	}
	fields := []string{wayField + " " + r.typeName(types.Typ[types.Int])}
	for _, x := range r.exits {
		for _, p := range x.parcels {
			if field := p.field + " " + r.typeName(p.typ); !slices.Contains(fields, field) {
				fields = append(fields, field)
			}
		}
	}
	return fmt.Sprintf("type %s struct {\n%s\n}\n", r.name("record"), strings.Join(fields, "\n"))
}

// recordingEdits put in place of each exit the statements that fill the variable exit, between before and after.
func (r rendering) recordingEdits(before, after string) (edits []edit) {
	exit := r.name("exit") + "."
	for i, x := range r.exits {
		var fields, values []string
		for j, p := range x.parcels {
			fields = append(fields, exit+p.field)
			switch {
			case p.byAddress:
				values = append(values, "&"+r.mentionOf(p.variable, x))
			case p.variable != nil:
				values = append(values, r.mentionOf(p.variable, x))
			case j == 0 || x.parcels[j-1].result != p.result:
				values = append(values, r.splice(p.result, r.accumulationEdits()...))
			}
		}
		text := fmt.Sprintf("%s%s = %d\n", exit, wayField, i+1)
		if fields != nil {
			text += strings.Join(fields, ", ") + " = " + strings.Join(values, ", ") + "\n"
		}
		for _, a := range r.axes { // the stub has such a counter, so the iteration's copy may have no use left
			if a.outlives && slices.ContainsFunc(x.stmts, func(s ast.Stmt) bool { return r.isMentioned(a.counter, s) }) {
				text += "_ = " + a.counter.Name() + "\n"
			}
		}
		edits = append(edits, edit{x.Pos(), x.End(), anchor(x.Pos(), before+text+after)})
	}
	return edits
}

// mentionOf is the name of a variable that x uses, tagged as the user's.
func (r rendering) mentionOf(v *types.Var, x *exit) string {
	for _, s := range x.stmts {
		for id, obj := range r.mentions(s) {
			if obj == v {
				return r.splice(id)
			}
		}
	}
	return v.Name()
}

// leavingIteration is the probe's iteration for a loop with exits. The marker is called outside
// any range over a func, and with a copy of the record, so that only an iteration that leaves allocates.
func (r rendering) leavingIteration(marker, bindings string, edits []edit) string {
	label := r.name("leave")
	body := r.statements(append(edits, r.recordingEdits("", "goto "+label)...)...)
	return fmt.Sprintf("var %s %s\n{\n%s%s}\nreturn\n%s:\n%s := %[1]s\n%[7]s(&%[6]s)\n",
		r.name("exit"), r.name("record"), bindings, body, label, r.name("fresh"), marker)
}

// isPlainBreak reports whether the stub has nothing to do for x.
func (k *kernel) isPlainBreak(x *exit) bool { return k.isBreak(x.stmts[0]) }

// isBreak reports whether s ends the kernel loop and nothing more.
func (k *kernel) isBreak(s ast.Stmt) bool {
	jump, ok := s.(*ast.BranchStmt)
	return ok && jump.Tok == token.BREAK && slices.Contains(jumpsTo(k.outermost()), jump)
}

// needsRecord reports whether the stub has to know how the loop was left.
func (k *kernel) needsRecord() bool {
	return slices.ContainsFunc(k.exits, func(x *exit) bool { return !k.isPlainBreak(x) })
}

// takeExit runs the exit that the record left names, if any.
func (l launcher) takeExit() string {
	var cases strings.Builder
	label := ""
	for i, x := range l.exits {
		if l.isPlainBreak(x) {
			continue
		}
		var edits []edit
		for _, s := range x.jumps {
			if jump, ok := s.(*ast.BranchStmt); l.isBreak(s) && s == x.stmts[len(x.stmts)-1] {
				edits = append(edits, edit{from: x.stmts[len(x.stmts)-2].End(), to: s.End()})
			} else if ok && l.isBreak(s) && hasLabel(jump) { // one without a label ends the switch as it is
				label = l.name(fmt.Sprint("taken", l.index))
				edits = append(edits, replace(jump.Label, label))
			}
		}
		fmt.Fprintf(&cases, "case %d:\n%s\n", i+1, l.stub.host.exits[x]+l.unpacked(x, edits))
	}
	if label != "" {
		label += ":\n"
	}
	return fmt.Sprintf("%sswitch %s.%s {\n%s}", label, l.name("left"), wayField, cases.String())
}

// unpacked is x's statements, with its parcels in place of what the iteration had.
func (l launcher) unpacked(x *exit, edits []edit) string {
	var outer, inner string // the variables keep their scopes, which matters to a :=
	shadowed := false
	results := map[ast.Expr][]string{}
	for _, p := range x.parcels {
		field := l.name("left") + "." + p.field
		switch v := p.variable; {
		case v == nil:
			results[p.result] = append(results[p.result], field)
		case p.byAddress:
			for _, s := range x.stmts {
				for id, obj := range l.mentions(s) {
					if obj == v {
						edits = append(edits, replace(id, "(*"+field+")"))
					}
				}
			}
		case v.Parent() == x.scope:
			inner += l.rebind(v, field)
		default:
			outer += l.rebind(v, field)
			shadowed = shadowed || x.scope.Lookup(v.Name()) != nil
		}
	}
	for e, fields := range results {
		edits = append(edits, replace(e, strings.Join(fields, ", ")))
	}
	text := inner + l.spliceRange(x.Pos(), x.End(), edits...)
	if shadowed {
		text = "{\n" + text + "\n}"
	}
	return outer + text
}

func (l launcher) rebind(v *types.Var, field string) string {
	text := v.Name() + " := " + field + "\n"
	if !l.isSteady(v) { // assigning it does not count as a use
		text += "_ = " + v.Name() + "\n"
	}
	return text
}
