package outline_test

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/frontend/outline/outlinetest"
)

const gridHead = `package p
type grid struct { rows [][]int; cells []int; n, calls int }
func (g *grid) at(i int) int { return g.cells[i] }
func (g *grid) set(i, j, v int) { g.rows[i][j] = v }
func (g *grid) drop(i int) { g.rows[i] = nil }
func (g *grid) count() int { g.calls++; return g.n }
func (g *grid) size() int { var own grid; own.count(); s := make([]int, 2); fill(s); return own.calls + len(append(s, g.n)) }
func fill(s []int) { for i := range s { s[i] = i } }
func put(x []int, i, v int) { x[i] = v }
`

func outlineGrid(t *testing.T, options, body string) *outline.Func {
	t.Helper()
	src := gridHead + "//gokernel:parallel" + options + "\nfunc F(g *grid, m [][]int, x, out []int, n int, f func(int) int) {\n" + body + "\n}\n"
	funcs, err := outline.Analyze(outlinetest.Check(t, map[string]string{"p.go": src}))
	if err != nil {
		t.Fatalf("%s: %v", body, err)
	}
	outlinetest.Probe(t, src, funcs[0])
	return funcs[0]
}

func TestWhichNestsJoin(t *testing.T) {
	for body, axes := range map[string]int{
		"for i, row := range m { for j := range n { out[i*n+j] = f(row[j]) } }":                      2,
		"for i, row := range m { for j := range n { m[i][j], row[j+n] = 1, 2 } }":                    2,
		"for i, v := range x { for j := range n { put(out, i*n+j, v+len(x)) } }":                     2,
		"for i, row := range g.rows { for j := range n { g.set(i, j, row[j]+1) } }":                  2,
		"for i, v := range g.cells { for j := range g.size() { out[i*n+j] = v + g.at(j) } }":         2,
		"for i, row := range g.rows { for j := range n { out[i*n+j] = row[j]; g.drop(i) } }":         1,
		"for i, v := range x[1:] { for j := range n { put(x, i+1, v+j) } }":                          1,
		"for i, v := range x { for j := range n { rest := x[i:]; rest[0] = v + j } }":                1,
		"for i, v := range x { for j := range n { clear(x[i : i+v+j]) } }":                           1,
		"zero := func(i int) { x[i] = 0 }; for i, v := range x { for j := range n { zero(i+v*j) } }": 1,
		"for i := range n { for j := range g.count() { out[i*n+j] = 1 } }":                           1,
	} {
		if got := len(outlineGrid(t, " dims=2", body).Instances[0].Loops[0].Axes); got != axes {
			t.Errorf("%s: %d axes, want %d", body, got, axes)
		}
	}
}

func TestWhichHeadersRunAsWritten(t *testing.T) {
	for body, want := range map[string]bool{
		"for i := 0; i < g.size(); i += f(1) { out[i] = 1 }":                                 false,
		"for i := g.count(); i < n; i++ { out[i] = 1 }":                                      false,
		"for i, h := 0, *g; i < n; i++ { out[i] = h.at(i) }":                                 false,
		"for i, h := 0, *g; i < n; i++ { out[i] = h.count() }":                               true,
		"for i := 0; i < n; i += g.count() { out[i] = 1 }":                                   true,
		"for i := 0; i < func() int { fill(x); return n }(); i++ { out[i] = 1 }":             true,
		"end := func() int { println(); return n }; for i := 0; i < end(); i++ { x[i] = 1 }": true,
	} {
		var text strings.Builder
		for _, piece := range outlineGrid(t, "", body).Stub([]string{"plan"}, make([][]string, 1)).Pieces {
			text.WriteString(piece.Code)
		}
		if got := !strings.Contains(text.String(), ".Parallel("); got != want {
			t.Errorf("%s: runs as written: %v, want %v", body, got, want)
		}
	}
}
