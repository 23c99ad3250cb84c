package randomgo

import (
	"fmt"
	"strings"
)

// statements writes a block that changes v. What it declares ends with it.
func (g *generator) statements(count, depth int) {
	indexes, slices := g.indexes, g.slices
	for range count {
		g.statement(depth)
	}
	g.line("v = v*3 + %s", g.load(g.index(1)))
	g.indexes, g.slices = indexes, slices
}

func (g *generator) statement(depth int) {
	if depth == 0 {
		return
	}
	switch g.IntN(7) {
	case 0:
		name := g.fresh("a")
		g.line("%s := %s\nif %s {\n%[1]s = %[4]s\n}\nv += %[5]s(%[1]s)", name, g.index(1), g.condition(), g.index(1), g.elem)
		g.indexes = append(g.indexes, name, name)
	case 1:
		name, from := g.fresh("s"), g.index(1)
		g.line("%s := %s[%s:%s]\nv += %s(len(%[1]s))", name, g.pick(g.slices...), from, g.pick("", from+"+8", from+"+n"), g.elem)
		g.slices = append(g.slices, name, name)
	case 2:
		g.line("if %s {", g.condition())
		g.statements(1, depth-1)
		g.line("}")
	case 3:
		slice, index := g.pick(g.slices...), g.index(2)
		guard := g.pick("@ < len(#)", "@ <= len(#)", "@ >= 0 && @ < len(#)", "uint(@) < uint(len(#))", "@+1 < len(#)", "@ != len(#)")
		g.line("if %s {\nv ^= %s[%s]\n}", strings.NewReplacer("@", index, "#", slice).Replace(guard), slice, index)
	default:
		g.innerLoop(depth)
	}
}

// innerForms count with @ from about $, for a number of steps that is small if # is.
var innerForms = []axisForm{
	{"@ := range #", "@"},
	{"@ := range uint8(#&7)", "int(@)"},
	{"@ := $; @ < $+#; @++", "@"},
	{"@ := $; @ <= $+#; @ += p.Step", "@"},
	{"@ := $+#; @ >= $; @--", "@"},
	{"@ := $+#; @ > $; @ -= 2", "@"},
	{"@ := $; @ != $+(#&7); @++", "@"},
	{"@ := max($-2, 0); @ < min($+3, n); @++", "@"},
	{"@ := 1; @ < #; @ *= 2", "@"},
	{"@ := $; @ > 0; @ /= 4", "@"},
	{"@ := uint(#&7); @ < 8; @--", "int(@)"},
	{"@ := uint8($); @ != uint8($+5); @++", "int(@)"},
	{"@ := int8($&127); @ > 120; @ += 2", "(int(@)&255)"},
	{"@ := uint32($); @&3 != 0; @--", "int(@)"},
	{"@, @n := $, 0; @n < #; @, @n = @+k, @n+1", "@"},
}

func (g *generator) innerLoop(depth int) {
	form := innerForms[g.IntN(len(innerForms))]
	from := g.index(1)
	steps := g.pick("3", "20", "p.Step", "k", "("+g.index(0)+"&7)", "min("+g.index(0)+", 6)")
	fill := strings.NewReplacer("@", g.fresh("q"), "$", from, "#", steps)
	outer := g.indexes
	g.line("for %s {", fill.Replace(form.header))
	index := fill.Replace(form.index)
	g.indexes = append(g.indexes, index, index)
	if g.oneIn(2) {
		g.line("if %s {\n%s\n}", g.condition(), g.pick("break", "continue"))
	}
	g.line("v += %s", g.load(g.pick(index, index+"+"+g.index(0))))
	g.statements(g.IntN(2), depth-1)
	g.line("}")
	g.indexes = outer
}

// indexForms combine two ints, $ and #, and a positive uniform one, @.
var indexForms = []string{
	"($ + #)", "($ + @)", "($*@ + #)", "($ - 1)", "($ + k)", "(n - $)", "(len(x) - 1 - $)",
	"($ & 15)", "($ & #)", "($ | 3)", "($ ^ #)", "($ &^ 3)", "($ >> 1)", "($ << 1)", "($ >> (k & 3))",
	"($ % @)", "($ % len(x))", "($ % (# + 1))", "(($-#)%@ + @)", "($ / @)", "(($-#)/@ + n)", "($/k + n)",
	"min($, #)", "max($-@, 0)", "min($+@, len(y)-1)", "max($-#, #-$)",
	"int(uint8($ - @))", "(int(int8($)) + 128)", "int(uint16($) * 3)", "int(int32($) + int32(#))", "int(uint8($) + uint8(k))",
	"int(uint($-@) % uint(n+1))", "int(uint($-2) >> 58)", "int(min(uint($-@), uint(#)))", "int(uint32($-1) / uint32(1<<26))",
	"($ * p.Huge >> 60 & 15)", "max($+p.Huge, 0) % 9", "int(at[$])", "(int(x[$]) & 31)",
}

// index is an int that is seldom negative, and never a constant.
func (g *generator) index(depth int) string {
	if depth == 0 || g.oneIn(4) {
		return g.pick(g.indexes...)
	}
	other := g.pick(g.index(depth-1), g.index(0), "m", "p.Step")
	return "(" + strings.NewReplacer("$", g.index(depth-1), "#", other, "@", g.pick("2", "3", "7", "p.Step", "p.Next.Step")).
		Replace(g.pick(indexForms...)) + ")"
}

func (g *generator) load(index string) string { return g.pick(g.slices...) + "[" + index + "]" }

func (g *generator) value(depth int) string {
	switch g.IntN(6) {
	case 0:
		return fmt.Sprintf("%s(%s)", g.elem, g.index(depth))
	case 1:
		return fmt.Sprintf("p.Weights[%s&3]", g.index(depth))
	}
	return g.load(g.index(depth + 1))
}

// stream is a value made of elements that consecutive iterations find side by side.
func (g *generator) stream(cell string) string {
	load := func() string { return g.load(cell + g.pick("", "", "", "+4", "+1", "+k", "+16")) }
	return load() + g.pick("", " + "+load(), " * p.Weights[1]", " ^ p.Next.Weights[2]", " - "+g.value(0))
}

func (g *generator) condition() string {
	if g.oneIn(4) {
		return g.pick("v&1 == 0", "v > 9", "p.Next != nil", "k > 1")
	}
	compare := func() string {
		return g.index(1) + g.pick(" < ", " <= ", " > ", " >= ", " == ", " != ") + g.pick("0", "5", "k", "n-1", "len(x)", g.index(1))
	}
	return compare() + g.pick("", "", " && "+compare(), " || "+compare())
}
