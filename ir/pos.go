package ir

import (
	"go/token"
	"slices"
)

// A Pos is a place in Go source, with the calls that were inlined to get there.
type Pos struct {
	token.Position // for diagnostics; Filename is a path on this machine

	File   string // the file's name in generated code, the same on every machine
	Func   string // the enclosing function, as a Go programmer writes it
	Text   string // the source line, for comments in kernels; arbitrary text
	Hidden bool   // Go reports a panic here at the caller's line
	Caller *Pos
}

// Outermost is the position in the function into which everything was inlined.
func (p *Pos) Outermost() *Pos {
	for p.Caller != nil {
		p = p.Caller
	}
	return p
}

// Within reports whether p, or a call that it was inlined by, lies in one of the spans.
func (p *Pos) Within(spans []Span) bool {
	return p != nil && (slices.ContainsFunc(spans, func(s Span) bool { return s.Contains(p.Position) }) || p.Caller.Within(spans))
}

// Visible is the position at which Go would report a panic at p.
func (p *Pos) Visible() *Pos {
	for p.Hidden && p.Caller != nil {
		p = p.Caller
	}
	return p
}
