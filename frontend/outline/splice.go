package outline

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Renderings are built as strings, in which the user's text is tagged with
// where it came from. A tag is a token.Pos between two bytes that Go source
// cannot hold; token.NoPos starts text of our own.
const fence = "\x00"

// at tags code as standing at pos.
func at(pos token.Pos, code string) string {
	return fence + strconv.Itoa(int(pos)) + fence + code + fence + "0" + fence
}

// segments yields the stretches of a rendering, each with its tag.
func segments(text string) iter.Seq2[token.Pos, string] {
	return func(yield func(token.Pos, string) bool) {
		parts := strings.Split("0"+fence+text, fence)
		for i := 0; i < len(parts); i += 2 {
			pos, _ := strconv.Atoi(parts[i])
			if parts[i+1] != "" && !yield(token.Pos(pos), parts[i+1]) {
				return
			}
		}
	}
}

// anchor tags each line of our own text in a rendering as standing at pos.
func anchor(pos token.Pos, text string) string {
	var b strings.Builder
	for from, code := range segments(text) {
		if from.IsValid() {
			b.WriteString(at(from, code))
			continue
		}
		for line := range strings.Lines(code) {
			b.WriteString(at(pos, line))
		}
	}
	return b.String()
}

// untagged is a rendering as text of our own.
func untagged(text string) string {
	var b strings.Builder
	for _, code := range segments(text) {
		b.WriteString(code)
	}
	return b.String()
}

// A Piece is a stretch of generated code.
type Piece struct {
	Code string
	Pos  token.Position // where the user wrote it, relative to the package's directory; invalid for our own text
}

// An edit replaces source text.
type edit struct {
	from, to token.Pos
	text     string
}

func replace(n ast.Node, text string) edit { return edit{n.Pos(), n.End(), at(n.Pos(), text)} }

func insert(pos token.Pos, text string) edit { return edit{pos, pos, text} }

// A source is a file to splice from.
type source struct {
	fset      *token.FileSet
	file      *token.File
	goVersion string // that a build constraint asks for, if any
	bytes     []byte
	cuts      []edit // for the comments and literals that would mean something in a copy
}

func newSource(fset *token.FileSet, file *ast.File, bytes []byte) *source {
	s := &source{fset: fset, file: fset.File(file.Pos()), goVersion: file.GoVersion, bytes: bytes}
	s.cuts = s.disarm(file)
	return s
}

func (s *source) between(from, to token.Pos) string {
	return string(s.bytes[s.file.Offset(from):s.file.Offset(to)])
}

// spelling is n as written, on one line, for messages.
func (s *source) spelling(n ast.Node) string {
	return strings.Join(strings.Fields(s.between(n.Pos(), n.End())), " ")
}

// splice copies n, with those of the edits that lie in it.
func (s *source) splice(n ast.Node, edits ...edit) string {
	return s.spliceRange(n.Pos(), n.End(), edits...)
}

// spliceRange copies source text. Of nested edits, the outermost applies.
func (s *source) spliceRange(from, to token.Pos, edits ...edit) string {
	edits = slices.Concat(edits, s.cuts)
	slices.SortStableFunc(edits, func(a, b edit) int {
		width := func(e edit) int { return int(e.to - e.from) }
		if a.from != b.from || width(a) == 0 || width(b) == 0 {
			return cmp.Or(int(a.from-b.from), width(a)-width(b)) // an insertion precedes what starts there
		}
		return width(b) - width(a)
	})
	var b strings.Builder
	for _, e := range edits {
		if from <= e.from && e.to <= to {
			b.WriteString(at(from, s.between(from, e.from)) + e.text)
			from = e.to
		}
	}
	return b.String() + at(from, s.between(from, to))
}

// pieces takes a rendering apart.
func (s *source) pieces(text string) []Piece {
	var pieces []Piece
	for pos, code := range segments(text) {
		p := s.fset.Position(pos)
		p.Filename = s.lineFile(p.Filename)
		pieces = append(pieces, Piece{code, p})
	}
	return pieces
}

// appendable turns a rendering into Go that can follow the source, and whose
// every token has the user's line and column, or else those of pos.
func (s *source) appendable(pos token.Pos, text string) string {
	var b strings.Builder
	for _, p := range s.pieces(anchor(pos, text)) {
		fmt.Fprintf(&b, " /*line %s:%d:%d*/%s", p.Pos.Filename, p.Pos.Line, max(p.Pos.Column, 1), p.Code)
	}
	return b.String()
}

// tokens is n without its spacing and comments.
func (s *source) tokens(n ast.Node) string {
	text := s.between(n.Pos(), n.End())
	var lexer scanner.Scanner
	lexer.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	var b strings.Builder
	for _, tok, literal := lexer.Scan(); tok != token.EOF; _, tok, literal = lexer.Scan() {
		b.WriteString(cmp.Or(literal, tok.String()) + " ")
	}
	return b.String()
}
