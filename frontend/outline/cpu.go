package outline

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// run is the CPU path: a literal that runs a block of iterations in one tight loop.
func (l launcher) run(partial string) string {
	if l.isOptional() {
		return "nil" // the CPU runs the loops that it stands for
	}
	block, p, terms, scans := l.name("block"), l.name("p"), l.name("terms"), l.trackAll()
	before, each := l.takeShares()+l.takeBatches()+scans.before, scans.each
	if l.reduced() != nil && l.isExact() {
		before += fmt.Sprintf("%s := &%s.Terms[0]\n", p, block)
	} else if l.reduced() != nil {
		before += fmt.Sprintf("%s := %s.Terms\n", terms, block)
		each += fmt.Sprintf("%s := &%s[%s-%s]\n", p, terms, l.name("k"), l.name("lo"))
	}
	return l.blockLiteral(partial, before, each, l.iteration())
}

// blockLiteral runs body for each iteration of a block. Opening precedes the loop, and starting each iteration.
func (l launcher) blockLiteral(partial, opening, starting, body string) string {
	block, k, lo, hi := l.name("block"), l.name("k"), l.name("lo"), l.name("hi")
	var before, each strings.Builder
	before.WriteString(l.declareCopies(body))
	fmt.Fprintf(&before, "%s, %s := %s.Lo, %[3]s.Hi\n%s", lo, hi, block, l.spareChecks(body)+opening)
	if slices.ContainsFunc(l.axes, func(a *axis) bool { return a.outlives }) {
		fmt.Fprintf(&each, "%s.At = %s\n", block, k)
	}
	each.WriteString(starting)
	indexes := []string{k}
	if len(l.axes) > 1 {
		indexes = l.odometer(&before, &each)
	}
	each.WriteString(l.bindAxes(indexes))
	if slices.ContainsFunc(l.continues, hasLabel) {
		before.WriteString(l.innermost().label.Label.Name + ":\n")
	}
	return fmt.Sprintf("func(%s *%s.Block[%s]) {\n%sfor %s := %s; %[5]s < %[7]s; %[5]s++ {\n%[8]s%[9]s}\n}",
		block, l.stub.runtime(), partial, before.String(), k, lo, hi, each.String(), body)
}

// bindAxes declares the loop's variables, given the iteration's index on each axis.
func (l launcher) bindAxes(indexes []string) (text string) {
	for i, a := range l.axes {
		count := indexes[i]
		if a.clauses != nil {
			count = fmt.Sprintf("%s.At(%s)", l.counter(i), count)
		} else if !types.Identical(a.typ, types.Typ[types.Int]) {
			count = fmt.Sprintf("%s(%s)", l.typeName(a.typ), count)
		}
		text += l.bind(a, count)
	}
	return text
}

func (l launcher) declareCopies(body string) string { return redeclare(l.copies(body)) }

// redeclare hides variables behind copies of them.
func redeclare(names []string) string {
	if copies := strings.Join(names, ", "); copies != "" {
		return copies + " := " + copies + "\n"
	}
	return ""
}

// iteration is the loop's body for the CPU.
func (l launcher) iteration() string {
	exit := l.name("exit")
	declare := fmt.Sprintf("{\nvar %s %s\n", exit, l.name("record"))
	exits := l.recordingEdits(declare, fmt.Sprintf("%s.Leave(%s, &%s)\nreturn\n}", l.name("block"), l.name("k"), exit))
	return l.statements(l.cpuStrands(slices.Concat(exits, l.binEdits(l.shareDeposit), l.cpuOrder()))...)
}

// odometer keeps the iteration's index on each axis of a nest, dividing only once for a block.
func (l launcher) odometer(before, each *strings.Builder) (indexes []string) {
	last := len(l.axes) - 1
	first, rest := make([]string, len(l.axes)), l.name("lo")
	for i := range l.axes {
		indexes = append(indexes, l.name(fmt.Sprint("k", i)))
	}
	for i := last; i > 0; i-- {
		first[i] = fmt.Sprintf("%s%%%s.N", rest, l.counter(i))
		rest = fmt.Sprintf("%s/%s.N", rest, l.counter(i))
	}
	first[0], first[last] = rest, first[last]+"-1"
	fmt.Fprintf(before, "%s := %s\n", strings.Join(indexes, ", "), strings.Join(first, ", "))
	for i := last; i > 0; i-- {
		fmt.Fprintf(each, "if %s++; %[1]s == %s.N {\n%[1]s = 0\n", indexes[i], l.counter(i))
	}
	each.WriteString(indexes[0] + "++\n" + strings.Repeat("}\n", last))
	return indexes
}

// copies names the small captured variables that the CPU path only reads. As
// locals they can stay in registers; captured, they are loaded again after every store.
func (l launcher) copies(body string) (names []string) {
	var bindings string
	for i, a := range l.axes {
		if bindings += l.bind(a, "0"); i > 0 || a.clauses != nil && l.isMentioned(a.counter, l.body) {
			names = append(names, l.counter(i))
		}
	}
	if a := l.outermost(); l.needsSnapshot() && a.value != nil && isSmall(l.info.TypeOf(a.operand)) {
		names = append(names, l.operand(a))
	}
	// Only what is left in the text may be copied, or the copy would be unused.
	left := l.remainingPositions(bindings + body)
	for id, obj := range l.mentions(l.outermost().loop) {
		v, ok := obj.(*types.Var)
		if ok && !v.IsField() && left(id.Pos()) && !l.isPrivate(v) && l.isSteady(v) && isSmall(v.Type()) && !slices.Contains(names, v.Name()) {
			names = append(names, v.Name())
		}
	}
	return names
}

func isSmall(t types.Type) bool {
	return always(t, func(u types.Type) bool { return is[*types.Basic](u) || isPointerOrSlice(u) })
}

// remainingPositions tells which of the user's tokens a rendering has copied.
func (l launcher) remainingPositions(text string) func(token.Pos) bool {
	var spans []edit
	for pos, code := range segments(text) {
		if end := pos + token.Pos(len(code)); pos.IsValid() && l.file.Offset(pos)+len(code) <= len(l.bytes) && l.between(pos, end) == code {
			spans = append(spans, edit{from: pos, to: end})
		}
	}
	return func(pos token.Pos) bool {
		return slices.ContainsFunc(spans, func(s edit) bool { return s.from <= pos && pos < s.to })
	}
}
