package outline_test

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/frontend/outline/outlinetest"
)

// TestRepeatedText shows what the CPU path evaluates ahead of the iterations: nothing, if one core must do all.
func TestRepeatedText(t *testing.T) {
	for body, want := range map[string]string{
		"s += x[i]; out[i] = f(s)":                           "s += x[i]",
		"out[i] = s; s += f(x[i])":                           "s += f(x[i])",
		"a := x[i]; b := f(a); s += a; out[i] = s + b":       "a := x[i] | s += a",
		"if x[i] < 0 { continue }; s++; out[i] = s":          "x[i] < 0 | continue | s++",
		"s++; if s > x[i] { return }":                        "s++",
		"if x[i] < 0 { return }; s += f(i); out[i] = s":      "x[i] < 0 | s += f(i)",
		"x[i], s = s, s+x[i]":                                "s | s+x[i]",
		"s += i; t = max(t, s); out[i] = t":                  "s += i | s += i | t = max(t, s)",
		"p[i].a = s; s += p[i].b":                            "s += p[i].b",
		"x[i] *= 2; s += x[i]; out[i] = s":                   "",
		"g(x, i); s += x[i]; out[i] = s":                     "",
		"add := func() { s++ }; add(); out[i] = s":           "",
		"a := 0; q := &a; *q = i; s += a; out[i] = s + *q":   "a := 0 | q := &a | *q = i | s += a",
		"a := 0; q := &a; *q = s; s += a; out[i] = s + x[i]": "",
	} {
		src := "package p\nfunc f(int) int { return 0 }\nfunc g([]int, int) {}\n//gokernel:reduce\n" +
			"func F(x, out []int, p []struct{ a, b int }, s, t int) { for i := range x {\n" + body + "\n}}"
		f := analyze(t, src)
		var parts []string
		for _, span := range f.Instances[0].Loops[0].Order(outlinetest.Probe(t, src, f).Files[0]).Repeated {
			parts = append(parts, body[span.From.Column-1:span.To.Column-1])
		}
		if got := strings.Join(parts, " | "); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}
