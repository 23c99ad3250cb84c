package outline

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"
)

// A launcher writes what stands in a stub for a kernel loop.
type launcher struct {
	rendering
	stub *stubber
}

// launch offers the loop to the runtime, and runs it as written if the runtime declines.
// Captured has the variables of each planned loop.
func (l launcher) launch(captured [][]string) string {
	var b strings.Builder
	if l.exits != nil {
		b.WriteString("{\n" + l.declareRecord())
	}
	if l.needsRecord() {
		fmt.Fprintf(&b, "var %s %s\n", l.name("left"), l.name("record"))
	}
	b.WriteString("if ")
	if opening := l.opening(); opening != "" {
		b.WriteString(opening + "; ")
	}
	b.WriteString(l.tiny())
	if twin := l.collapsed; twin != nil {
		b.WriteString("!" + launcher{rendering{twin, l.types}, l.stub}.offer("Fused", captured[twin.index]) + " && ")
	}
	b.WriteString("!" + l.offer("Loop", captured[l.index]) + " {\n" + l.asWritten() + "\n}")
	if l.needsRecord() {
		b.WriteString(" else {\n" + l.takeExit() + "\n}")
	}
	if l.exits != nil {
		b.WriteString("\n}")
	}
	return b.String()
}

// offer describes the loop to a method of the call, which reports whether it has run it.
func (l launcher) offer(method string, captured []string) string {
	if l.inOrder != "" { // the plan says so, and the runtime asks for no description
		return fmt.Sprintf("%s.%s(%d, func(*%s.Loop) {})", l.name("call"), method, l.index, l.stub.runtime())
	}
	loop := l.name("loop")
	var b strings.Builder
	fmt.Fprintf(&b, "%s.%s(%d, func(%s *%s.Loop) {\n", l.name("call"), method, l.index, loop, l.stub.runtime())
	b.WriteString(l.keepOnStack(captured))
	for i, a := range l.axes {
		if l.needsCounter(i) {
			b.WriteString(l.counter(i) + " := ")
		}
		b.WriteString(untagged(l.addAxis(a) + "\n" + l.finally(i) + l.tryElements(a)))
	}
	if l.accumulators != nil {
		b.WriteString(l.declarePartial() + l.declareScans() + l.declareFilters())
	}
	b.WriteString(l.declareHistograms())
	if len(captured) > 0 {
		fmt.Fprintf(&b, "%s.Bind(&%s)\n", loop, strings.Join(captured, ", &"))
	}
	if l.needsRecord() {
		fmt.Fprintf(&b, "%s.Exit(&%s)\n", loop, l.name("left"))
	}
	if l.accumulators != nil {
		b.WriteString(l.reduction())
	} else {
		fmt.Fprintf(&b, "%s.Parallel(%s)\n", loop, l.run("struct{}"))
	}
	return b.String() + "})"
}

// tryElements panics if a's array cannot be reached. Go finds that out even where an inner loop makes no trips.
func (l launcher) tryElements(a *axis) string {
	switch {
	case a == l.innermost() || a.span == nil || a.value == nil || a.array == nil || a.array.Len() == 0:
	case is[*types.Pointer](l.info.TypeOf(a.operand)):
		return "_ = &" + l.elements(a) + "[0]\n"
	case a != l.outermost(): // whose operand has been evaluated
		return "_ = " + l.elements(a) + "[0]\n"
	}
	return ""
}

// counter names the runtime.Counter of axis i.
func (l launcher) counter(i int) string { return l.name(fmt.Sprint("axis", i)) }

func (l launcher) needsCounter(i int) bool {
	a := l.axes[i]
	return !l.isOptional() && (i > 0 || a.outlives || a.clauses != nil && l.isMentioned(a.counter, l.body))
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
	for _, a := range l.accumulators {
		pointers = append(pointers, "&"+l.outside(a.target))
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
	b.WriteString(l.eights())
	fmt.Fprintf(&b, "Store: func(%s *%s) {\n%s},\n})\n", p, partial, l.stores())
	return b.String()
}
