package host

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/gokernel/gokernel/frontend/outline"
)

// formatWithLines formats a file, and adds the line directives that make panics
// and debuggers name the user's own lines. Formatting moves lines, but keeps
// the identifiers in their order, so each one's origin is carried across by its number.
func formatWithLines(name string, pieces []outline.Piece) ([]byte, error) {
	text, origins := join(pieces)
	formatted, err := format.Source(text)
	if err != nil {
		return nil, err
	}
	anchors, continued := scan(formatted)
	if len(anchors) != len(origins) {
		return nil, errors.New("formatting changed the identifiers")
	}
	wanted := map[int]origin{} // for the lines that have identifiers: that of the first that is the user's
	for i, anchor := range anchors {
		if wanted[anchor.line] == (origin{}) {
			wanted[anchor.line] = origins[i]
		}
	}

	var out bytes.Buffer
	var current origin // of the next line; zero while lines are the file's own
	read, written := 0, 0
	for line := range bytes.Lines(formatted) {
		read++
		want, known := wanted[read]
		if known && want != current && !continued[read] {
			if current = want; want == (origin{}) {
				want = origin{name, written + 2}
			}
			fmt.Fprintf(&out, "//line %s:%d\n", want.file, want.line)
			written++
		}
		out.Write(line)
		if written++; current != (origin{}) {
			current.line++
		}
	}
	return format.Source(out.Bytes()) // a directive ends a run of aligned comments
}

// An origin is a line of the user's. The zero origin is that of generated text.
type origin struct {
	file string
	line int
}

// join is the text of the pieces, and the origin of each identifier in it.
func join(pieces []outline.Piece) (text []byte, origins []origin) {
	starts := make([]int, len(pieces))
	for i, p := range pieces {
		starts[i], text = len(text), append(text, p.Code...)
	}
	anchors, _ := scan(text)
	i := 0
	for _, anchor := range anchors {
		for i+1 < len(pieces) && starts[i+1] <= anchor.offset {
			i++
		}
		var o origin
		if p := pieces[i]; p.Pos.IsValid() {
			o = origin{p.Pos.Filename, p.Pos.Line + strings.Count(p.Code[:anchor.offset-starts[i]], "\n")}
		}
		origins = append(origins, o)
	}
	return text, origins
}

// An anchor is where an identifier stands.
type anchor struct{ offset, line int }

// scan finds the identifiers, and the lines that start inside a raw string or a comment.
func scan(text []byte) (anchors []anchor, continued map[int]bool) {
	continued = map[int]bool{}
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)
	for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
		line := file.PositionFor(pos, false).Line
		switch tok {
		case token.IDENT:
			anchors = append(anchors, anchor{file.Offset(pos), line})
		case token.STRING, token.COMMENT:
			for i := range strings.Count(literal, "\n") {
				continued[line+1+i] = true
			}
		}
	}
	return anchors, continued
}
