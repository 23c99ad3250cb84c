package runtime

import (
	"unicode/utf8"
	"unsafe"
)

// asString gives away bytes that nothing will write again.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// StringToBytes is []byte(s).
func StringToBytes(s string) []byte {
	b := slice[byte](nil).fresh(len(s))
	copy(b, s)
	return b
}

// StringToRunes is []rune(s).
func StringToRunes(s string) []rune {
	n := 0
	for range s {
		n++
	}
	runes := slice[rune](nil).fresh(n)
	n = 0
	for _, r := range s {
		runes[n] = r
		n++
	}
	return runes
}

// RunesToString is string(runes).
func RunesToString(runes []rune) string {
	n := 0
	for _, r := range runes {
		n += encodedLength(r)
	}
	b := slice[byte](nil).fresh(n)
	n = 0
	for _, r := range runes {
		n += utf8.EncodeRune(b[n:], r)
	}
	return asString(b)
}

// IntegerToString is string(x) for an integer of any type.
func IntegerToString(x uint64) string {
	b := slice[byte](nil).fresh(utf8.UTFMax)
	return asString(b[:utf8.EncodeRune(b, rune(min(x, utf8.MaxRune+1)))])
}

// encodedLength counts an invalid rune as the one that replaces it.
func encodedLength(r rune) int {
	if !utf8.ValidRune(r) {
		r = utf8.RuneError
	}
	return utf8.RuneLen(r)
}
