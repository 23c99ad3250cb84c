package outline

import (
	"go/ast"
	"slices"
)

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

// onCPU keeps to the order of the iterations, and comes back to their strands.
func (w weaver) onCPU() edit {
	strand := w.fill("$k & (len($strands) - 1)")
	if w.consecutive {
		strand = w.fill("$k >> $shift")
	}
	seeds := w.seed(w.name("start"))
	if seeds != "" {
		seeds = w.fill("for $k := range $strands {\n$p := &$strands[$k]\n%s}\n", seeds)
	}
	// Go clears the room for the strands, so a short loop takes a small one.
	room := w.fill(`$strands := (&[%d]$partial{})[:]
if $count > %[1]d {
$strands = (&[%d]$partial{})[:$count]
}
%s$strands[0] = $start
`, fewestStrands, mostStrands, seeds)
	turns := w.inOrder(w.fill("$p := &$strands[%s]\n", strand) + w.bindings() + w.turn())
	joins := w.fill("for $run := 0; $run < %d; $run++ {\n%s}\n", bundles, w.joinBundle()) + w.joinBundles()
	long := w.declareCount() + w.countStrands() + w.declareStart() + room + turns + joins + w.assign(w.fill("$strands[0]"))
	return w.frame(w.fill("if $n < %d {\n%s} else {\n%s}\n", fewestStrands, w.oneStrand(), long))
}

func (w weaver) inOrder(turn string) string {
	return w.fill("%sfor $k := 0; %s; $k++ {\n%s}\n", w.label(), w.inRange(), turn)
}

// oneStrand needs no stand-ins. It is a second copy of the body, whose labels need a function of their own.
func (w weaver) oneStrand() string {
	text := w.inOrder(w.bindings() + w.splice(w.body, w.around...) + "\n")
	labelled := w.label() != ""
	for n := range ast.Preorder(w.body) {
		_, isLabelled := n.(*ast.LabeledStmt)
		labelled = labelled || isLabelled
	}
	if labelled {
		return "func() {\n" + text + "}()\n"
	}
	return text
}
