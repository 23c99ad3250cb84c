package outline_test

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/frontend/outline/outlinetest"
)

func TestWhichLoopsAreFused(t *testing.T) {
	const (
		head = "package p\nvar g int\n//gokernel:reduce\nfunc F(x, y []int, n int) (s int) {\n"
		made = "t := make([]int, n); "
		fill = "for i := range x { t[i] = x[i] }; "
		sum  = "for _, v := range t { s += v }; "
	)
	const apart, stored, unstored = "apart", "fused", "fused without t"
	for body, want := range map[string]string{
		made + fill + sum: unstored,
		made + fill + "s = 1; var u int; " + sum + "s += u + len(t)":       unstored,
		made + fill + "for i := 0; i < n; i++ { s += t[i] }":               unstored,
		made + fill + "for i, t := range t { s += i * t }":                 unstored,
		made + fill + "for i := range n { if t[i] > s { s = t[i] } }":      unstored,
		made + "for i := range x { L: for { t[i]++; break L } }; " + sum:   unstored,
		made + fill + "for i := range n { L: for range t[i] { break L } }": unstored,
		made + fill + sum + "s += t[0]":                                    stored,
		made + "u := t; " + fill + sum + "_ = u":                           stored,
		made + "for i := range x { p := &t[i]; *p = x[i] }; " + sum:        stored,
		made + "L: s++; for i := range x { t[i]++ }; " + sum + "goto L":    stored,
		"t := y; " + fill + sum:                                            stored,
		made + fill + "for i := 1; i < n; i++ { s += t[i] }":               apart,
		made + fill + "for i := range n { s += t[n-1-i] }":                 apart,
		made + fill + "for i := range n / s { y[i] = t[i] }":               apart,
		made + fill + "for i := range n { if t[i] > 0 { break } }":         apart,
		made + fill + "for i := range n { s += t[i]; y[i] = s }":           apart,
		made + fill + "for x := 0; x < n; x++ { s += t[x] }":               apart,
		made + fill + "x = nil; " + sum:                                    apart,
		made + fill + "g = 1; " + sum:                                      apart,
		made + fill + "s = y[0]; " + sum:                                   apart,
		made + "defer func() { recover() }(); " + fill + "s = 1; " + sum:   apart,
		made + "{ " + fill + "x := 0; " + sum + "_ = x }":                  apart,
		made + sum + fill: apart,
		"for i := range x { x[i] = 1 }; for i := range y { y[i] = 2 }": apart,
	} {
		src := head + body + "\nreturn\n}\n"
		funcs, err := outline.Analyze(outlinetest.Check(t, map[string]string{"p.go": src}))
		if err != nil {
			t.Fatalf("%s: %v", body, err)
		}
		outlinetest.Probe(t, src, funcs[0])
		got, loops := apart, funcs[0].Instances[0].Loops
		if loops[len(loops)-1].Fused {
			if got = stored; strings.Contains(funcs[0].Probe(), "var t int") {
				got = unstored
			}
		}
		if got != want {
			t.Errorf("%s: %s, want %s", strings.TrimSpace(body), got, want)
		}
	}
}
