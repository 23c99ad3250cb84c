package ir

import (
	"fmt"
	"regexp"
	"strconv"
)

// A token is a comment, a word (in which quoted text may hold anything), or any other single character.
var tokenPattern = regexp.MustCompile(`#.*|(?:"(?:\\.|[^"\\])*"|[^\s,(){}="#])+|\S`)

// A scanner hands out the tokens of one line. At a mistake it panics with a syntaxError.
type scanner struct {
	line   int
	tokens []string
}

type syntaxError struct{ error }

func (s *scanner) start(line int, text string) {
	s.line, s.tokens = line, nil
	for _, t := range tokenPattern.FindAllString(text, -1) {
		if t[0] != '#' && t != "," {
			s.tokens = append(s.tokens, t)
		}
	}
}

// require fails unless ok holds.
func (s *scanner) require(ok bool, format string, args ...any) {
	if !ok {
		panic(syntaxError{fmt.Errorf("line %d: %s", s.line, fmt.Sprintf(format, args...))})
	}
}

// peek is the next token, or "" at the end of the line.
func (s *scanner) peek() string {
	if len(s.tokens) == 0 {
		return ""
	}
	return s.tokens[0]
}

func (s *scanner) next() string {
	t := s.peek()
	s.require(t != "", "the line ends too soon")
	s.tokens = s.tokens[1:]
	return t
}

// accept takes the next token if it is this one.
func (s *scanner) accept(token string) bool {
	return s.peek() == token && s.next() == token
}

func (s *scanner) expect(token string) {
	s.require(s.accept(token), "found %q, want %q", s.peek(), token)
}

func (s *scanner) number(word string) int64 {
	n, err := strconv.ParseInt(word, 10, 64)
	s.require(err == nil, "%q is not a number", word)
	return n
}

// text takes a quoted string if one comes next.
func (s *scanner) text() string {
	text, err := strconv.Unquote(s.peek())
	if err == nil {
		s.next()
	}
	return text
}

// lookUp finds what word stands for in one of the tables of spellings.
func lookUp[T any](s *scanner, what, word string, read func(string) (T, bool)) T {
	x, ok := read(word)
	s.require(ok, "unknown %s %q", what, word)
	return x
}
