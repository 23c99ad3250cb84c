// Package format reads the formats of package fmt when generating, so that a
// kernel has no parser, and holds the code of only those verbs that it uses.
//
// This package is part of the compiler and is not offered for import.
package format

import (
	"strconv"
	"strings"
	"unicode/utf8"

	devicefmt "github.com/gokernel/gokernel/device/std/fmt"
)

// A Format is what to print, in order, for a format and some number of operands.
type Format struct {
	Pieces  []Piece
	Wrapped []int // the operand of each %w
	Indexed bool  // it has an explicit index, and so does not report operands that are left over
}

// A Piece prints its operand or, if that is None, its text. Before either, it checks the operands of its stars.
type Piece struct {
	Text    string
	Operand int
	Style
	Width, Precision Amount
}

// None is the index of an operand that is not there.
const None = -1

// A Style is all of a directive that decides which code prints an operand.
type Style struct {
	Verb  rune
	Flags devicefmt.Flags
	Left  bool // the flag -

	// The flags # and + have these other meanings before v and w.
	GoSyntax, FieldNames bool

	HasWidth, HasPrecision bool
	Labelled               bool // the operand's type and = come first
}

// An Amount is a width or a precision: N or, for a star, the operand with the index N.
type Amount struct {
	N    int
	Star bool
}

// Plain prints an operand as %v does.
func Plain(operand int) Piece { return Piece{Operand: operand, Style: Style{Verb: 'v'}} }

// Parse reads a format. Mistakes in it become the texts that package fmt prints for them.
func Parse(format string, operands int) Format {
	p := parser{rest: format, operands: operands}
	for p.rest != "" {
		text, rest, found := strings.Cut(p.rest, "%")
		p.text(text)
		if p.rest = rest; found {
			p.directive()
		}
	}
	if !p.Indexed && p.next < operands {
		for before := "%!(EXTRA "; p.next < operands; before = ", " {
			p.text(before)
			extra := Plain(p.take())
			extra.Labelled = true
			p.Pieces = append(p.Pieces, extra)
		}
		p.text(")")
	}
	return p.Format
}

// Operands is how many operands a format is meant for.
func Operands(format string) (n int) {
	// A format that needs more than this does so by an index.
	p := parser{rest: format, operands: devicefmt.MaxAmount}
	for found := true; found; {
		if _, p.rest, found = strings.Cut(p.rest, "%"); found {
			p.directive()
		}
	}
	return p.highest
}

type parser struct {
	Format
	rest     string
	operands int
	next     int  // the operand whose turn it is
	highest  int  // how many operands it takes to have all that have been used
	badIndex bool // in the current directive
}

// text prints s, as part of the piece before it if it can.
func (p *parser) text(s string) {
	if last := len(p.Pieces) - 1; last >= 0 && p.Pieces[last].Operand == None {
		p.Pieces[last].Text += s
	} else if s != "" {
		p.Pieces = append(p.Pieces, Piece{Text: s, Operand: None})
	}
}

// directive reads what follows a percent sign.
func (p *parser) directive() {
	piece := Piece{Operand: None}
	p.badIndex = false
	p.flags(&piece.Style)

	indexed := p.index()
	piece.Width, piece.HasWidth = p.amount()
	if piece.Width.Star {
		indexed = false
	}
	if len(p.rest) > 1 && p.accept(".") {
		piece.HasPrecision, p.badIndex = true, p.badIndex || indexed
		indexed = p.index()
		piece.Precision, _ = p.amount()
		indexed = indexed && !piece.Precision.Star
	} else if indexed && piece.HasWidth {
		p.badIndex = true
	}
	if !indexed {
		p.index()
	}

	p.verb(&piece)
	if piece.Operand == None && !piece.Width.Star && !piece.Precision.Star {
		p.text(piece.Text)
	} else {
		p.Pieces = append(p.Pieces, piece)
	}
}

func (p *parser) flags(s *Style) {
	for {
		switch {
		case p.accept("-"):
			s.Left = true
		case p.accept("+"):
			s.Flags |= devicefmt.Plus
		case p.accept(" "):
			s.Flags |= devicefmt.Space
		case p.accept("#"):
			s.Flags |= devicefmt.Sharp
		case p.accept("0"):
			s.Flags |= devicefmt.Zero
		default:
			return
		}
	}
}

// verb gives the piece its operand, or else its text.
func (p *parser) verb(piece *Piece) {
	verb, size := utf8.DecodeRuneInString(p.rest)
	piece.Verb, p.rest = verb, p.rest[size:]
	switch {
	case size == 0:
		piece.Text = "%!(NOVERB)"
	case verb == '%':
		piece.Text = "%"
	case p.badIndex:
		piece.Text = "%!" + string(verb) + "(BADINDEX)"
	case p.next >= p.operands:
		piece.Text = "%!" + string(verb) + "(MISSING)"
	default:
		piece.Operand = p.take()
		if verb == 'w' {
			p.Wrapped = append(p.Wrapped, piece.Operand)
		}
		if verb == 'v' || verb == 'w' {
			piece.GoSyntax, piece.FieldNames = piece.Flags&devicefmt.Sharp != 0, piece.Flags&devicefmt.Plus != 0
			piece.Flags &^= devicefmt.Sharp | devicefmt.Plus
		}
	}
}

// index reads an [n], if there is one, and reports whether it was well formed.
func (p *parser) index() bool {
	if !p.accept("[") {
		return false
	}
	p.Indexed = true
	inside, after, closed := strings.Cut(p.rest, "]")
	if !closed || len(p.rest) < 2 {
		p.badIndex = true
		return false
	}
	p.rest = after
	n, left, ok := number(inside)
	if ok = ok && left == ""; ok && 1 <= n && n <= p.operands {
		p.next = n - 1
	} else {
		p.badIndex = true
	}
	return ok
}

func (p *parser) amount() (a Amount, found bool) {
	if p.accept("*") {
		return Amount{N: p.take(), Star: true}, true
	}
	a.N, p.rest, found = number(p.rest)
	return a, found
}

// take uses up the next operand.
func (p *parser) take() int {
	if p.next >= p.operands {
		return None
	}
	p.next++
	p.highest = max(p.highest, p.next)
	return p.next - 1
}

func (p *parser) accept(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// number reads leading digits. One digit too many makes it give up on all of s.
func number(s string) (n int, rest string, found bool) {
	rest = strings.TrimLeft(s, "0123456789")
	if rest == s {
		return 0, s, false
	}
	n, err := strconv.Atoi(s[:len(s)-len(rest)])
	if err != nil || n/10 > devicefmt.MaxAmount {
		return 0, "", false
	}
	return n, rest, true
}
