// Package randomgo writes random annotated functions for tests.
//
// Every function has the signature that package trial calls, terminates, and keeps its
// directive's promise: an iteration owns a cell of the slice out, and touches no other.
// Anything else may happen, panics above all.
package randomgo

import (
	"fmt"
	"go/format"
	"math/rand/v2"
	"strings"
)

// Program is a package whose func Check tries one random function against its stub.
// It imports package trial from trialPath. The same seed gives the same text.
func Program(name, trialPath string, seed uint64) (string, error) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.elem = g.pick("int32", "int32", "int64", "uint32", "uint8", "int16")
	g.line("// in order\npackage %s\n\nimport (\n\"testing\"\n\n%q\n)\n", name, trialPath)
	axes := g.function()
	g.line("\nfunc Check(t *testing.T) { trial.Run(t, %d, %d, F, FKernel) }", seed, axes)
	text, err := format.Source([]byte(g.text.String()))
	return string(text), err
}

type generator struct {
	*rand.Rand
	text    strings.Builder
	elem    string   // the element type of out, x and y
	indexes []string // the varying ints in scope
	slices  []string // the slices in scope that may be read anywhere
	names   int
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// function writes F, and returns the depth of its nest.
func (g *generator) function() (axes int) {
	axes = []int{1, 1, 1, 1, 2, 2, 3}[g.IntN(7)]
	reduces, light := g.oneIn(3), g.oneIn(3)
	directive := "parallel"
	if reduces {
		directive = "reduce"
	}
	if axes > 1 {
		directive += fmt.Sprint(" dims=", axes)
	}
	g.line("//gokernel:%s\nfunc F(out, x, y []%s, at []int32, p *trial.Params[%[2]s], totals *trial.Totals[%[2]s], n, m, d, k int) {", directive, g.elem)
	totals := "totals"
	if reduces && g.oneIn(2) {
		totals = "local"
		g.line("local := *totals\ndefer func() { *totals = local }()")
	}
	g.slices = []string{"x", "x", "y", "p.Table"}
	cell := g.nest(axes, light)
	if light {
		g.line("v := %s", g.stream(cell))
	} else {
		g.line("_ = %s\nv := %s", cell, g.value(1))
		g.statements(1+g.IntN(2), 2)
	}
	if !reduces || g.oneIn(2) {
		g.writes(cell, !reduces)
	}
	if reduces {
		g.accumulations(totals)
	}
	g.line("%s}", strings.Repeat("}\n", axes))
	return axes
}

// nest opens the kernel loops. It returns an int that differs in every iteration.
func (g *generator) nest(axes int, light bool) (cell string) {
	extents := []string{"n", "m", "d"}[:axes]
	for axis, extent := range extents {
		forms := axisForms
		if light {
			forms = forms[:unitStepForms]
		}
		form := forms[g.IntN(len(forms))]
		if axes == 1 && g.oneIn(4) {
			form = axisForm{"@ := range " + g.pick("out", "x", "p.Table"), "@"}
		}
		fill := strings.NewReplacer("@", "hij"[axis:axis+1], "#", extent, "$", g.pick("uint8", "int8", "uint16", "int32", "uint32", "uint64"))
		g.line("for %s {", fill.Replace(form.header))
		g.indexes = append(g.indexes, fill.Replace(form.index))
	}
	order := []int{0, 1, 2}[:axes]
	if g.oneIn(3) {
		order = g.Perm(axes)
	}
	cell = g.indexes[order[0]]
	for _, axis := range order[1:] {
		cell = fmt.Sprintf("(%s*%s + %s)", cell, fmt.Sprintf(g.pick("%s", "%s", "(%s+p.Step)"), extents[axis]), g.indexes[axis])
	}
	return cell
}

// An axisForm counts with @, of type int or $, so that index takes different values from 0 to below #.
type axisForm struct{ header, index string }

const unitStepForms = 5

var axisForms = []axisForm{
	{"@ := range #", "@"},
	{"@ := 0; @ < #; @++", "@"},
	{"@ := 4; @ < #; @++", "@"},
	{"@ := -4; @ < #-4; @++", "(@+4)"},
	{"@ := range $(#)", "int(@)"},
	{"@ := 1; @ <= #-2; @++", "@"},
	{"@ := p.Step; @ < #; @ += p.Step", "@"},
	{"@ := 0; @ < #; @ += 2", "(@/2)"},
	{"@ := # - 1; @ >= 0; @--", "@"},
	{"@ := #; @ > 0; @ -= p.Step", "(@-1)"},
	{"@ := $(#); @ > 0; @--", "int(@-1)"},
	{"@ := $(1); @ < $(#)/2; @ += 3", "int(@)"},
}

// writes stores v in the iteration's cell of out, in part or in whole.
// Under reduce it may not update the cell, which would look like a histogram.
func (g *generator) writes(cell string, mayUpdate bool) {
	cell = fmt.Sprintf(g.pick("%s", "%s", "%s", "%s", "%s", "(%s+4)", "(%s+k)", "(%s*p.Step)", "(%s^1)", "(n*m*d-1-%s)"), cell)
	assign := "="
	if mayUpdate {
		assign = g.pick("=", "=", "=", "+=", "^=")
	}
	switch g.IntN(9) {
	case 0:
		g.line("if %s {\nout[%s] %s v\n}", g.condition(), cell, assign)
	case 1:
		g.line("out[%s*%s] %s v\nout[%[1]s*%[2]s+1] = %[4]s", cell, g.pick("2", "2", "3"), assign, g.value(0))
	case 2:
		g.line("row := out[%s*p.Step:][:p.Step]\nfor c := range row {\nrow[c] %s v + %s(c)\n}", cell, assign, g.elem)
	case 3:
		g.line("out[%s] = v\nout[%[1]s] %s v + %s", cell, assign, g.value(0))
	default:
		g.line("out[%s] %s v", cell, assign)
	}
}

var accumulations = []string{
	"@.Sum += int(v)",
	"@.Product *= v | 1",
	"@.Bits ^= v",
	"@.Count++",
	"@.Greatest = max(@.Greatest, v)",
	"if v < @.Least {\n@.Least, @.At = v, #\n}",
	"if v >= @.Last {\n@.Last, @.LastAt = v, #\n}",
}

func (g *generator) accumulations(totals string) {
	g.line("_ = v")
	fill := strings.NewReplacer("@", totals, "#", g.indexes[0])
	for _, choice := range g.Perm(len(accumulations))[:1+g.IntN(3)] {
		if update := fill.Replace(accumulations[choice]); g.oneIn(3) {
			g.line("if %s {\n%s\n}", g.condition(), update)
		} else {
			g.line("%s", update)
		}
	}
}
