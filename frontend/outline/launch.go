package outline

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A launcher writes what stands in a stub for a kernel loop.
type launcher struct {
	rendering
	stub *stubber
}

// launch offers the loop to the runtime, and runs it as written if the runtime declines.
func (l launcher) launch(captured []string) string {
	runtime, loop := l.stub.runtime(), l.name("loop")
	var b strings.Builder
	b.WriteString("if ")
	if opening := l.opening(); opening != "" {
		b.WriteString(opening + "; ")
	}
	fmt.Fprintf(&b, "!%s.Loop(%d, func(%s *%s.Loop) {\n", l.name("call"), l.index, loop, runtime)
	for i, a := range l.axes {
		if l.needsCounter(i) {
			b.WriteString(l.counter(i) + " := ")
		}
		b.WriteString(l.addAxis(a) + "\n" + l.finally(i))
	}
	if l.accumulators != nil {
		b.WriteString(l.declarePartial())
	}
	if len(captured) > 0 {
		fmt.Fprintf(&b, "%s.Bind(&%s)\n", loop, strings.Join(captured, ", &"))
	}
	if l.accumulators != nil {
		b.WriteString(l.reduction())
	} else {
		fmt.Fprintf(&b, "%s.Parallel(%s)\n", loop, l.run("struct{}"))
	}
	return b.String() + "}) {\n" + l.asWritten() + "\n}"
}

// counter names the runtime.Counter of axis i.
func (l launcher) counter(i int) string { return l.name(fmt.Sprint("axis", i)) }

func (l launcher) needsCounter(i int) bool {
	a := l.axes[i]
	return i > 0 || a.outlives || a.clauses != nil && l.isMentioned(a.counter, l.body)
}

var testNames = map[token.Token]string{
	token.LSS: "Less", token.LEQ: "LessEqual", token.GTR: "Greater", token.GEQ: "GreaterEqual", token.NEQ: "NotEqual",
}

func (l launcher) addAxis(a *axis) string {
	runtime, loop := l.stub.runtime(), l.name("loop")
	if a.span != nil {
		count := l.operand(a)
		if a.array != nil {
			count = fmt.Sprint(a.array.Len())
		} else if !a.integer {
			count = l.length(count)
		}
		return fmt.Sprintf("%s.Range[%s](%s, %s)", runtime, l.typeName(a.typ), loop, count)
	}
	start, step, direction := a.counter.Name(), "1", "Up"
	if a != l.outermost() {
		start = l.operandText(a.start)
	}
	if a.offset != nil {
		start = fmt.Sprintf("%s %s %s", start, a.shift, l.operandText(a.offset))
	}
	if a.step != nil {
		step = l.splice(a.step)
	}
	if a.down {
		direction = "Down"
	}
	return fmt.Sprintf("%s.%s[%s](%s, %s, %[1]s.%[6]s, %[7]s, %[8]s)", runtime, direction, l.typeName(a.typ), loop, start, testNames[a.test], l.splice(a.bound), step)
}

// length spells the length of a slice.
func (l launcher) length(slice string) string {
	if l.isPredeclared("len", l.body.Lbrace) {
		return "len(" + slice + ")"
	}
	return l.stub.importName("reflect", "reflect") + ".ValueOf(" + slice + ").Len()"
}

// finally leaves a counter that outlives the loop as the plain loop would.
func (l launcher) finally(i int) string {
	a, k := l.axes[i], l.name("k")
	if !a.outlives {
		return ""
	}
	assign := fmt.Sprintf("%s = %s\n", a.counter.Name(), l.counterValue(a, fmt.Sprintf("%s.At(%s)", l.counter(i), k)))
	if a.span != nil { // a range stops at its last value, if it has one
		assign = fmt.Sprintf("if %s == %s.N {\n%[1]s--\n}\nif %[1]s >= 0 {\n%[3]s}\n", k, l.counter(i), assign)
	}
	return fmt.Sprintf("%s.Finally(func(%s %s) {\n%s})\n", l.name("loop"), k, l.typeName(types.Typ[types.Int]), assign)
}

func (l launcher) reduction() string {
	partial, terms, k, p, q := l.name("partial"), l.name("terms"), l.name("k"), l.name("p"), l.name("q")
	var pointers []string
	var stores string
	for _, a := range l.accumulators {
		pointers = append(pointers, "&"+l.outside(a.target))
		stores += fmt.Sprintf("%s = %s.%s\n", l.outside(a.target), p, a.value)
	}
	seed := l.seed(l.name("from"))
	if seed != "" {
		seed = fmt.Sprintf("\nfor %s := range %s {\n%s := &%[2]s[%[1]s]\n%[4]s}\n", k, terms, p, seed)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s.Reduce(%s, %[1]s.Reduction[%[3]s]{\n", l.stub.runtime(), l.name("loop"), partial)
	fmt.Fprintf(&b, "Targets: []%s{%s},\n", l.typeName(types.Universe.Lookup("any").Type()), list(pointers))
	fmt.Fprintf(&b, "Start: &%s,\n", l.name("start"))
	fmt.Fprintf(&b, "Seed: func(%s []%s, %s *%[2]s) {%[4]s},\n", terms, partial, l.name("from"), seed)
	fmt.Fprintf(&b, "Run: %s,\n", l.run(partial))
	fmt.Fprintf(&b, "Pair: func(%s []%s) {\nfor %s := 0; 2*%[3]s+1 < %[4]s; %[3]s++ {\n", terms, partial, k, l.length(terms))
	fmt.Fprintf(&b, "%s, %s := %s[2*%s], &%[3]s[2*%[4]s+1]\n%[5]s%[3]s[%[4]s] = %[1]s\n}\n},\n", p, q, terms, k, l.combine())
	fmt.Fprintf(&b, "Store: func(%s *%s) {\n%s},\n})\n", p, partial, stores)
	return b.String()
}

// run is the CPU path: a literal that runs a block of iterations in one tight loop.
func (l launcher) run(partial string) string {
	block, k, lo, hi := l.name("block"), l.name("k"), l.name("lo"), l.name("hi")
	var before, each strings.Builder
	if copies := strings.Join(l.copies(), ", "); copies != "" {
		fmt.Fprintf(&before, "%s := %[1]s\n", copies)
	}
	fmt.Fprintf(&before, "%s, %s := %s.Lo, %[3]s.Hi\n", lo, hi, block)
	if slices.ContainsFunc(l.axes, func(a *axis) bool { return a.outlives }) {
		fmt.Fprintf(&each, "%s.At = %s\n", block, k)
	}
	if l.accumulators != nil && l.isExact() {
		fmt.Fprintf(&before, "%s := &%s.Terms[0]\n", l.name("p"), block)
	} else if l.accumulators != nil {
		fmt.Fprintf(&before, "%s := %s.Terms\n", l.name("terms"), block)
		fmt.Fprintf(&each, "%s := &%s[%s-%s]\n", l.name("p"), l.name("terms"), k, lo)
	}
	indexes := []string{k}
	if len(l.axes) > 1 {
		indexes = l.odometer(&before, &each)
	}
	for i, a := range l.axes {
		count := indexes[i]
		if a.clauses != nil {
			count = fmt.Sprintf("%s.At(%s)", l.counter(i), count)
		} else if !types.Identical(a.typ, types.Typ[types.Int]) {
			count = fmt.Sprintf("%s(%s)", l.typeName(a.typ), count)
		}
		each.WriteString(l.bind(a, count))
	}
	if slices.ContainsFunc(l.continues, hasLabel) {
		before.WriteString(l.innermost().label.Label.Name + ":\n")
	}
	return fmt.Sprintf("func(%s *%s.Block[%s]) {\n%sfor %s := %s; %[5]s < %[7]s; %[5]s++ {\n%[8]s%[9]s}\n}",
		block, l.stub.runtime(), partial, before.String(), k, lo, hi, each.String(), l.statements())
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
func (l launcher) copies() (names []string) {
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
	left := l.remainingPositions(bindings + l.statements())
	for id, obj := range l.mentions(l.outermost().loop) {
		v, ok := obj.(*types.Var)
		if ok && !v.IsField() && left(id.Pos()) && !l.isPrivate(v) && l.isSteady(v) && isSmall(v.Type()) && !slices.Contains(names, v.Name()) {
			names = append(names, v.Name())
		}
	}
	return names
}

func isSmall(t types.Type) bool {
	return is[*types.Basic](t) || is[*types.Slice](t) || is[*types.Pointer](t)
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
