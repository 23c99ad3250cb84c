package outline

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// The iterations of an inner loop are dealt to strands, which each accumulate
// in order: iteration k goes to strand k mod count, so that neighbouring threads
// touch neighbouring memory. A custom combiner need not commute, and its strands take
// consecutive iterations instead. The first strand starts from the accumulators' values.
// The strands are then joined into bundles, and those into one.
//
// The count depends only on the number of iterations, and this file alone says how,
// so all paths group the terms alike. A short loop has one strand, and the plain loop's bits.
const (
	fewestStrands  = 32 // if there are several
	mostStrands    = 256
	termsPerStrand = 4 // before the strands become more
	bundles        = 16
)

// A weaver writes what takes the place of an inner loop.
type weaver struct {
	rendering
	around      []edit // those of the kernel loop
	consecutive bool   // each strand's iterations are
}

func (r rendering) weaver(in *innerLoop, accumulators []*accumulator, edits []edit) weaver {
	k := *in.kernel
	k.accumulators = accumulators
	consecutive := slices.ContainsFunc(accumulators, func(a *accumulator) bool { return a.form == custom })
	return weaver{rendering{kernel: &k, types: r.types}, slices.Concat(edits, r.accumulationEdits()), consecutive}
}

// cpuStrands adds to edits those that regroup the inner loops on the CPU, where only inexact accumulators need it.
func (l launcher) cpuStrands(edits []edit) []edit {
	var loops []edit
	for _, in := range l.inner {
		if inexact := slices.DeleteFunc(slices.Clone(in.accumulators), (*accumulator).isExact); in.marked && len(inexact) > 0 {
			loops = append(loops, l.weaver(in, inexact, edits).onCPU())
		}
	}
	if loops != nil && l.annotated.Each {
		l.stub.keepImports(l.annotated.Decl)
	}
	return slices.Concat(edits, l.inIteration(loops))
}

func (w weaver) onCPU() edit {
	strand := "$k & (len($strands) - 1)"
	if w.consecutive {
		strand = "$k >> $shift"
	}
	seeds := w.seed(w.name("start"))
	if seeds != "" {
		seeds = w.fill("for $k := range $strands {\n$p := &$strands[$k]\n%s}\n", seeds)
	}
	return w.frame(w.fill(`$strands := []$partial{$start}
if $n >= %d {
%svar $room [%d]$partial
$strands = $room[:$count]
%s$strands[0] = $start
}
%sfor $k := 0; %s; $k++ {
$p := &$strands[%s]
%s}
if $count > 1 {
for $run := 0; $run < %d; $run++ {
%s}
%s}
$start = $strands[0]
`, fewestStrands, w.countStrands(), mostStrands, seeds, w.label(), w.inRange(), w.fill(strand), w.bindings()+w.turn(),
		bundles, w.joinBundle(), w.joinBundles()), w.name("start"))
}

// fill is Sprintf for a format in which $name stands for a generated name.
func (w weaver) fill(format string, args ...any) string {
	parts := strings.Split(format, "$")
	for i, part := range parts[1:] {
		rest := strings.TrimLeft(part, "abcdefghijklmnopqrstuvwxyz")
		parts[i+1] = w.name(strings.TrimSuffix(part, rest)) + rest
	}
	return fmt.Sprintf(strings.Join(parts, ""), args...)
}

func (w weaver) basic(kind types.BasicKind) string { return w.typeName(types.Typ[kind]) }

// frame puts the strands in the loop's place, after the statements that count its iterations, and before those that assign result.
func (w weaver) frame(strands, result string) edit {
	var fields, values []string
	var stores string
	for _, a := range w.accumulators {
		target := w.splice(a.target, w.around...)
		fields, values = append(fields, a.value+" "+w.typeName(a.typ)), append(values, a.value+": "+target)
		if a.flag != "" {
			fields, values = append(fields, a.flag+" "+w.basic(types.Bool)), append(values, a.flag+": "+w.types.truth(w.body.Lbrace))
		}
		if w.isRanked(a) {
			fields = append(fields, w.rank(a)+" "+w.basic(types.Int))
		}
		stores += fmt.Sprintf("%s = %s.%s\n", target, result, a.value)
	}
	text := "{\n" + w.countIterations() + w.fill("$count := 1\n")
	if w.consecutive {
		text += w.fill("$shift := 63\n")
	}
	if fields != nil {
		text += w.fill("type $partial struct {\n%s\n}\n$start := $partial{%s}\n", strings.Join(fields, "\n"), list(values))
	}
	return w.replacement(anchor(w.outermost().loop.Pos(), text+strands+stores+"}\n}"))
}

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

// countStrands is for a loop that has several.
func (w weaver) countStrands() string {
	text := w.fill("for $count = %d; $count < %d && %d*$count <= $n; {\n$count *= 2\n}\n", fewestStrands, mostStrands, 2*termsPerStrand)
	if w.consecutive {
		text += w.fill("for $shift = 0; ($n-1)>>$shift >= $count; {\n$shift++\n}\n")
	}
	return text
}

func (w weaver) inRange() string { return w.fill("%s($k) < %[1]s($n)", w.basic(types.Uint)) }

func (w weaver) label() string {
	if slices.ContainsFunc(w.continues, hasLabel) {
		return w.outermost().label.Label.Name + ":\n"
	}
	return ""
}

// turn is the body of iteration k, accumulating into p.
func (w weaver) turn() string {
	edits := w.accumulationEdits()
	for _, a := range w.accumulators {
		for _, u := range a.updates {
			if w.isRanked(a) {
				edits = append(edits, insert(u.branch.Body.Lbrace+1, w.fill("\n$p.%s = $k + 1;", w.rank(a))))
			}
		}
	}
	return w.splice(w.body, append(edits, w.around...)...) + "\n"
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
