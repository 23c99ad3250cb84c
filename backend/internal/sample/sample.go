// Package sample holds the kernels of both printers' golden tests.
//
// This package is part of the compiler and is not offered for import.
package sample

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/ir"
)

//go:embed kernels.ir
var text string

// Kernels parses the samples. An indented comment there is the Go source of the values that follow it in its block.
func Kernels(t testing.TB) []*ir.Func {
	t.Helper()
	var positions []*ir.Pos
	var pos *ir.Pos
	for line := range strings.Lines(text) {
		switch source, ok := strings.CutPrefix(line, "\t# "); {
		case ok:
			pos = &ir.Pos{Text: source}
		case line[0] == '\t':
			positions = append(positions, pos)
		default:
			pos = nil
		}
	}
	kernels := golden.Parse(t, text)
	for _, f := range kernels {
		for v := range f.Values() {
			v.Pos, positions = positions[0], positions[1:]
		}
	}
	return kernels
}
