package outline_test

import (
	"errors"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/frontend/outline/outlinetest"
	"github.com/gokernel/gokernel/internal/golden"
)

// TestRefusals expects exactly the problems that the fixtures' want comments match, on their lines.
func TestRefusals(t *testing.T) {
	paths, _ := filepath.Glob("testdata/refusals/*.go")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			src, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			_, err = outline.Analyze(outlinetest.Check(t, map[string]string{"p.go": string(src)}))
			problems, _ := errors.AsType[diag.List](err)
			for n, line := range strings.Split(string(src), "\n") {
				_, wants, _ := strings.Cut(line, "// want ")
				for _, want := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(wants, -1) {
					i := slices.IndexFunc(problems, func(p diag.Problem) bool {
						return p.Pos.Line == n+1 && regexp.MustCompile(want[1]).MatchString(p.Text)
					})
					if i < 0 {
						t.Errorf("line %d: nothing matches %s", n+1, want[0])
						continue
					}
					problems = slices.Delete(problems, i, i+1)
				}
			}
			for _, p := range problems {
				t.Errorf("unexpected: %s", p)
			}
		})
	}
}

func analyze(t *testing.T, src string) *outline.Func {
	t.Helper()
	funcs, err := outline.Analyze(outlinetest.Check(t, map[string]string{"p.go": src}))
	if err != nil {
		t.Fatal(err)
	}
	return funcs[0]
}

func TestSoundFunctionsComeWithTheProblems(t *testing.T) {
	funcs, err := outline.Analyze(outlinetest.Check(t, map[string]string{"p.go": `package p
//gokernel:parallel
func Bad() {}
//gokernel:parallel
func Good(n int) { for range n {} }`}))
	if err == nil || len(funcs) != 1 || funcs[0].Name != "Good" {
		t.Errorf("got %v and %v", funcs, err)
	}
}

func TestClashes(t *testing.T) {
	const loop = "(n int) { for range n {} }\n"
	for src, want := range map[string]string{
		"var FKernel int\n//gokernel:parallel\nfunc F" + loop:                                         "p.go:3:1: the stub's name FKernel is taken, on line 2 of p.go",
		"//gokernel:parallel name=F\nfunc F" + loop:                                                   "p.go:2:1: the stub's name F is taken",
		"type T struct{ FKernel int }\n//gokernel:parallel\nfunc (*T) F" + loop:                       "T.FKernel is taken",
		"//gokernel:parallel name=X\nfunc F" + loop + "//gokernel:parallel name=X\nfunc G" + loop:     "p.go:4:1: the stub's name X is taken",
		"type T int\nvar FKernel int\n//gokernel:parallel\nfunc (T) F" + loop + "func TKernel() {}\n": "",
	} {
		pkg := outlinetest.Parse(t, map[string]string{"p.go": "package p\n" + src})
		if got := outline.Clashes(pkg.Fset, pkg.Files).Error(); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\ngot %q, want %q", src, got, want)
		}
	}
}

func TestAxes(t *testing.T) {
	for loop, want := range map[string]string{
		"for range n { for range 4 {} }":                                        "0+1*? 0+1*4",
		"for i := uint8(9); i > 0; i -= 3 { for range a {} }":                   "unsigned 9-3*3 0+1*5",
		"for i := n; i+1 < 9; i += n { for j := range x { x[j] = i } }":         "?+?*? 0+1*?",
		"for i := range n { for range i {} }":                                   "0+1*?",
		"for i := range n { for range n { x[i]++; break } }":                    "0+1*?",
		"rows: for range n { for range n { continue rows } }":                   "0+1*?",
		"for i := range n { x[i] = 0; for range n {} }":                         "0+1*?",
		"for i, v := range x { for j := range n { v += j; x[i] = v } }":         "0+1*?",
		"for i, v := range x { for j := range n { y[i*n+j] = v } }":             "0+1*? 0+1*?",
		"for i, v := range pairs { for j := range 2 { pairs[i][j] = v[1-j] } }": "0+1*?",
	} {
		f := analyze(t, "package p\n//gokernel:parallel dims=2\nfunc F(n int, x, y []int, a *[5]int, pairs [][2]int) {"+loop+"}")
		show := func(format string, n *int64, unknown string) string {
			if n == nil {
				return unknown
			}
			return fmt.Sprintf(format, *n)
		}
		var axes []string
		for _, a := range f.Instances[0].Loops[0].Axes {
			if !a.Signed {
				axes = append(axes, "unsigned")
			}
			axes = append(axes, show("%d", a.Start, "?")+show("%+d", a.Step, "+?")+show("*%d", a.Count, "*?"))
		}
		if got := strings.Join(axes, " "); got != want {
			t.Errorf("%s: got %s, want %s", loop, got, want)
		}
	}
}

func TestExactnessAndSpeculation(t *testing.T) {
	for _, test := range []struct {
		update     string
		exact      bool
		speculated string
	}{
		{"n += i", true, ""},
		{"f = min(f, x[i])", true, ""},
		{"f *= x[i]", false, ""},
		{"n = gcd(n, i)", false, ""},
		{"ok = ok && x[i] > 0", true, " && x[i] > 0"},
		{"ok = x[i] > 0 || ok", true, ""},
		{"if x[i] < f { f, n = x[i], 1/i }", true, " { f, n = x[i], 1/i }"},
	} {
		l := analyze(t, "package p\nfunc gcd(a, b int) int { return a }\n//gokernel:reduce\n"+
			"func F(x []float64, n int, f float64, ok bool) { for i := range x {\n"+test.update+"\n}}").Instances[0].Loops[0]
		speculated := ""
		for _, span := range l.Speculated {
			speculated += test.update[span.From.Column-1 : span.To.Column-1]
		}
		if l.Exact != test.exact || speculated != test.speculated {
			t.Errorf("%s: exact is %t, and %q is speculated", test.update, l.Exact, speculated)
		}
	}
}

// TestProbe shows a probe without its line comments, and checks that they give its tokens the user's positions.
func TestProbe(t *testing.T) {
	const src = `package p

type Image struct{ W, H int }

//gokernel:reduce dims=2
func (m *Image) Brightest(pixels []uint8) (top uint8, at int, sum float32) {
	for y := range m.H {
		for x := 0; x < m.W; x += 2 {
			v := pixels[y*m.W+x]
			if v == 0 {
				continue
			}
			if v >= top {
				top, at = v, x
			}
			sum += 1/float32(v)
		}
	}
	return
}
`
	f := analyze(t, src)
	probed := outlinetest.Probe(t, src, f)
	iterate, seed, combine := f.Instances[0].Loops[0].Literals(probed.Files[0])
	if iterate == nil || seed == nil || combine == nil {
		t.Fatal("a literal is missing")
	}
	lines, checked := strings.Split(src, "\n"), 0
	for id := range probed.Info.Uses {
		if iterate.Pos() <= id.Pos() && id.Pos() < iterate.End() && slices.Contains([]string{"v", "pixels", "W"}, id.Name) {
			p := probed.Fset.Position(id.Pos())
			if checked++; p.Filename != "p.go" || !strings.HasPrefix(lines[p.Line-1][p.Column-1:], id.Name) {
				t.Errorf("%s is said to be at %s", id.Name, p)
			}
		}
	}
	if checked != 7 {
		t.Errorf("checked %d identifiers", checked)
	}
	plain, err := format.Source([]byte(regexp.MustCompile(` /\*line .*?\*/`).ReplaceAllString(f.Probe(), "")))
	if err != nil {
		t.Fatal(err)
	}
	golden.Compare(t, "testdata/probe.golden", string(plain))
}
