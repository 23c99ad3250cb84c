package outline

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

// countIterations opens a block that is entered if the loop has iterations, with their number in n.
func (w weaver) countIterations() string {
	a, integer := w.outermost(), w.basic(types.Int)
	switch {
	case a.clauses != nil:
		return w.countClauses()
	case a.integer:
		return w.fill("if $bound := %s; $bound > 0 {\n$n := %s($bound)\n", w.converted(a.operand), integer)
	case a.array != nil && a.value == nil && !w.runsCode(a.operand): // Go does not evaluate it
		return w.fill("if $n := len(%s); $n > 0 {\n", w.splice(a.operand, w.around...))
	}
	return w.fill("$ranged := %s\nif $n := len($ranged); $n > 0 {\n", w.splice(a.operand, w.around...))
}

// converted is e in the counter's type.
func (w weaver) converted(e ast.Expr) string {
	return fmt.Sprintf("%s(%s)", w.typeName(w.outermost().typ), w.splice(e, w.around...))
}

// countClauses leaves n at -1 for a step that is not positive. Such a loop has one strand, and ends by its own test.
func (w weaver) countClauses() string {
	a, low, high := w.outermost(), "first", "bound"
	if a.down {
		low, high = high, low
	}
	text := w.fill("if $first, $bound := %s, %s; $first %s $bound {\n$n := %s(%s) - %[4]s(%[6]s)",
		w.converted(a.start), w.converted(a.bound), a.test, w.basic(types.Int), w.name(high), w.name(low))
	if a.reachesBound() {
		text += " + 1"
	}
	if a.step == nil {
		return text + "\n"
	}
	return text + w.fill("\n$step := %s\nif $step > 0 {\n$n = ($n-1)/$step + 1\n} else {\n$n = -1\n}\n", w.converted(a.step))
}

// bindings declares the loop's own variables.
func (w weaver) bindings() string {
	a := w.outermost()
	value := w.fill("%s($k)", w.typeName(a.typ))
	if a.clauses == nil {
		text := ""
		if a.value != nil {
			text = w.fill("%s := $ranged[$k]\n", a.value.Name())
		}
		if a.counter != nil {
			text += fmt.Sprintf("%s := %s\n", a.counter.Name(), value)
		}
		return text
	}
	if a.step != nil {
		value += w.fill("*$step")
	}
	sign := token.ADD
	if a.down {
		sign = token.SUB
	}
	text := w.fill("%s := $first %s %s\n", a.counter.Name(), sign, value)
	if start := w.info.Types[a.start].Value; a.step == nil && !a.down && start != nil && constant.Sign(start) == 0 {
		return text + "_ = " + a.counter.Name() + "\n"
	}
	// The loop's own test also tells the passes how far the counter goes.
	return text + w.fill("if !(%s %s $bound) {\nbreak\n}\n", a.counter.Name(), a.test)
}
