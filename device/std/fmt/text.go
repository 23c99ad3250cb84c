// Package fmt has the steps of which the compiler builds a call of Go's package
// fmt. It knows the format and picks the steps for each type of operand, so
// nothing here parses or reflects. A step appends to a buffer and returns it.
//
// A width is negative if the padding goes on the right, and a precision if there is none.
//
// This package is part of the compiler and is not offered for import.
package fmt

import (
	"strconv"
	"unicode/utf8"
)

// Flags are those of a directive, but for the one that is the sign of the width.
type Flags uint8

// The flags +, space, # and 0, and whether the verb asks for capital digits.
const (
	Plus Flags = 1 << iota
	Space
	Sharp
	Zero
	Upper
)

// MaxAmount is the greatest width or precision that an operand may give.
const MaxAmount = 1_000_000

// extend adds n bytes for the caller to set.
func extend(b []byte, n int) []byte {
	if len(b)+n > cap(b) {
		grown := make([]byte, len(b), 2*cap(b)+n+32)
		copy(grown, b)
		b = grown
	}
	return b[:len(b)+n]
}

// insert puts n copies of c, if n is positive, before b[at].
func insert(b []byte, at, n int, c byte) []byte {
	if n <= 0 {
		return b
	}
	b = extend(b, n)
	for i := len(b) - 1; i >= at; i-- {
		if b[i] = c; i-n >= at {
			b[i] = b[i-n]
		}
	}
	return b
}

// Text appends s.
func Text(b []byte, s string) []byte {
	end := len(b)
	b = extend(b, len(s))
	for i := range len(s) {
		b[end+i] = s[i]
	}
	return b
}

// Pad brings the runes from b[start] on to a width, with fill on the left or spaces on the right.
func Pad(b []byte, start, width int, fill byte) []byte {
	missing := max(width, -width)
	for range string(b[start:]) {
		missing--
	}
	if width < 0 {
		start, fill = len(b), ' '
	}
	return insert(b, start, missing, fill)
}

// Width takes n from a star, and returns the width.
func Width(b []byte, n int, left bool) ([]byte, int) {
	switch {
	case n < -MaxAmount || n > MaxAmount:
		return Text(b, "%!(BADWIDTH)"), 0
	case left:
		return b, min(n, -n)
	}
	return b, n
}

// Precision takes n from a star, and returns the precision.
func Precision(b []byte, n int) ([]byte, int) {
	if n < 0 || n > MaxAmount {
		return Text(b, "%!(BADPREC)"), -1
	}
	return b, n
}

// Truncated is the first n runes of s, or all of it if n is negative.
func Truncated(s string, n int) string {
	for i := range s {
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}

// Quoted is %q of a string.
func Quoted(b []byte, s string) []byte { return strconv.AppendQuote(b, s) }

// QuotedInASCII is %+q of a string.
func QuotedInASCII(b []byte, s string) []byte { return strconv.AppendQuoteToASCII(b, s) }

// Backquoted is %#q of a string.
func Backquoted(b []byte, s string, flags Flags) []byte {
	switch {
	case strconv.CanBackquote(s):
		return Text(Text(Text(b, "`"), s), "`")
	case flags&Plus != 0:
		return QuotedInASCII(b, s)
	}
	return Quoted(b, s)
}

// Hex is %x of a string.
func Hex(b []byte, s string, flags Flags, precision int) []byte {
	if precision >= 0 {
		s = s[:min(len(s), precision)]
	}
	for i := range len(s) {
		apart := flags&Space != 0
		if apart && i > 0 {
			b = Text(b, " ")
		}
		if flags&Sharp != 0 && (apart || i == 0) {
			b = Text(b, hexPrefix(flags))
		}
		b = digits(b, uint64(s[i]), 16, 2, flags)
	}
	return b
}

// Char is %c.
func Char(b []byte, x uint64) []byte { return utf8.AppendRune(b, runeOf(x)) }

// QuotedChar is %q of an integer.
func QuotedChar(b []byte, x uint64, flags Flags) []byte {
	if flags&Plus != 0 {
		return strconv.AppendQuoteRuneToASCII(b, runeOf(x))
	}
	return strconv.AppendQuoteRune(b, runeOf(x))
}

// CodePoint is %U.
func CodePoint(b []byte, x uint64, precision int) []byte {
	return digits(Text(b, "U+"), x, 16, max(4, precision), Upper)
}

// Glyph is what %#U adds to %U.
func Glyph(b []byte, x uint64) []byte {
	if x > utf8.MaxRune || !strconv.IsPrint(rune(x)) {
		return b
	}
	return Text(Char(Text(b, " '"), x), "'")
}

func runeOf(x uint64) rune { return rune(min(x, utf8.MaxRune+1)) }
