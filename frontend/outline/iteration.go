package outline

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A rendering writes the parts of a kernel loop that the probe and the stub have in common.
type rendering struct {
	*kernel
	types *speller
}

// typeName spells t for use anywhere in the text that surrounds the loop's body.
func (r rendering) typeName(t types.Type) string { return r.types.typeName(t, r.body.Lbrace) }

// replacement is the edit that puts text in place of the loop. A label moves to the
// loop as written, unless a goto needs it where it is.
func (r rendering) replacement(text string) edit {
	a := r.outermost()
	if a.label != nil && !r.isGotoTarget(a.label) {
		return edit{a.label.Pos(), a.loop.End(), text}
	}
	return edit{a.loop.Pos(), a.loop.End(), text}
}

// needsSnapshot reports whether the outermost range's operand has to be held in a variable of ours.
func (r rendering) needsSnapshot() bool {
	a := r.outermost()
	if a.span == nil || r.isConstant(a.operand) {
		return false
	}
	if a.array != nil && a.value == nil {
		return r.runsCode(a.operand) // otherwise Go does not evaluate it
	}
	v := variable(r.info, a.operand)
	return v == nil || !r.isSteady(v)
}

// operand is what a range ranges over.
func (r rendering) operand(a *axis) string {
	if a == r.outermost() && r.needsSnapshot() {
		return r.name("ranged")
	}
	return r.splice(a.operand)
}

// elements is the operand, fit to be indexed.
func (r rendering) elements(a *axis) string {
	if a == r.outermost() {
		return r.operand(a)
	}
	return r.operandText(a.operand)
}

// opening is the simple statement that evaluates what the loop evaluates only once, or "".
func (r rendering) opening() string {
	a := r.outermost()
	switch {
	case a.clauses != nil && a.init != nil:
		return r.splice(a.init)
	case !r.needsSnapshot():
		return ""
	case a.integer && a.outlives: // an untyped operand takes the counter's type
		return fmt.Sprintf("%s := %s(%s)", r.operand(a), r.typeName(a.typ), r.splice(a.operand))
	}
	return r.operand(a) + " := " + r.splice(a.operand)
}

// asWritten is the user's loop, for after the opening.
func (r rendering) asWritten() string {
	a := r.outermost()
	var edits []edit
	switch {
	case r.needsSnapshot():
		edits = append(edits, replace(a.operand, r.operand(a)))
	case a.clauses != nil && a.init != nil:
		edits = append(edits, replace(a.init, strings.TrimSpace(redeclare(namesOf(r.declaredBy(a))))))
	}
	if pos := a.bindingPos(); a.span != nil && a.value != nil && r.file.Line(pos) != r.file.Line(a.loop.Pos()) {
		// Formatting may join the header's lines, so it starts on the one that Go reports.
		key := r.spelling(a.loop.(*ast.RangeStmt).Key)
		edits = append(edits, edit{a.loop.Pos(), pos, at(pos, fmt.Sprintf("for %s, %s := ", key, a.value.Name()))})
	}
	label := ""
	for _, jump := range jumpsTo(a) {
		if hasLabel(jump) {
			if label = jump.Label.Name; r.isGotoTarget(a.label) {
				label = r.name(label + "Loop")
			}
			edits = append(edits, replace(jump.Label, label))
		}
	}
	if label != "" {
		label += ":\n"
	}
	return label + r.splice(a.loop, edits...)
}

// bind declares those of a's variables that the body uses, given the number that the runtime counts with.
func (r rendering) bind(a *axis, count string) string {
	var names, values []string
	if a.counter != nil && r.isMentioned(a.counter, r.body) {
		names, values = append(names, a.counter.Name()), append(values, r.counterValue(a, count))
	}
	if a.span != nil && a.value != nil {
		names, values = append(names, a.value.Name()), append(values, r.elements(a)+"["+count+"]")
	}
	var uses string // the body may name a copy only in the host's part of an exit
	if a == r.outermost() {
		for _, name := range namesOf(r.copied) {
			names, values, uses = append(names, name), append(values, name), uses+"_ = "+name+"\n"
		}
	}
	if names == nil {
		return ""
	}
	return anchor(a.bindingPos(), strings.Join(names, ", ")+" := "+strings.Join(values, ", ")) + "\n" + uses
}

// bindingPos is where Go reports a failure to load a's value.
func (a *axis) bindingPos() token.Pos {
	if loop, ok := a.loop.(*ast.RangeStmt); ok {
		return loop.Range
	}
	return a.loop.Pos()
}

// counterValue undoes the offset of a condition such as i+3 < n, whose left side is what the runtime counts.
func (r rendering) counterValue(a *axis, count string) string {
	if a.clauses == nil || a.offset == nil {
		return count
	}
	undo := map[token.Token]token.Token{token.ADD: token.SUB, token.SUB: token.ADD}
	return fmt.Sprintf("%s %s %s", count, undo[a.shift], r.operandText(a.offset))
}

// operandText is e, in parentheses if an operator could take it apart.
func (r rendering) operandText(e ast.Expr) string {
	switch e.(type) {
	case *ast.BinaryExpr, *ast.UnaryExpr, *ast.StarExpr:
		return "(" + r.splice(e) + ")"
	}
	return r.splice(e)
}

// statements is the loop's body, accumulating into the partial result p, for after the bindings.
func (r rendering) statements(edits ...edit) string {
	return r.bodyWith(append(edits, r.accumulationEdits()...))
}

// bodyWith is the loop's body with just these edits.
func (r rendering) bodyWith(edits []edit) string {
	for _, a := range r.axes {
		hides := func(v *types.Var) bool { return v != nil && r.info.Scopes[r.body].Lookup(v.Name()) != nil }
		if hides(a.counter) || a.span != nil && hides(a.value) || slices.ContainsFunc(r.copied, hides) {
			return r.splice(r.body, edits...) + "\n"
		}
	}
	from, to := r.body.Lbrace+1, r.body.Rbrace
	if rest := strings.TrimLeft(r.between(from, to), " \t"); strings.HasPrefix(rest, "\n") {
		from = to - token.Pos(len(rest)) + 1
	}
	text := r.spliceRange(from, to, edits...)
	if !strings.HasSuffix(strings.TrimRight(untagged(text), " \t"), "\n") {
		text += "\n"
	}
	return text
}
