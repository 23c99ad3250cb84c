// URL slugs and teasers from article titles: range over runes, indexing, comparison, concatenation,
// []byte and []rune conversions, strings.Builder, unicode and unicode/utf8, invalid UTF-8 included.
package slugs // large

import (
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"programs/same"
)

func fold(r rune) string {
	switch r {
	case 'ä', 'á', 'à':
		return "a"
	case 'é', 'è':
		return "e"
	case 'ß':
		return "ss"
	}
	return string(r)
}

func slug(title string) string {
	var b strings.Builder
	gap := false
	for _, r := range title {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			gap = b.Len() > 0
			continue
		}
		if gap {
			b.WriteByte('-')
			gap = false
		}
		b.WriteString(fold(unicode.ToLower(r)))
	}
	if b.Len() == 0 {
		return "untitled"
	}
	return strings.TrimPrefix(b.String(), "the-")
}

// teaser cuts s to at most n bytes without splitting a character.
func teaser(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return strings.TrimSpace(s[:n]) + "…"
}

func capitalise(s string) string {
	b := []byte(s)
	if len(b) > 0 && 'a' <= b[0] && b[0] <= 'z' {
		b[0] -= 'a' - 'A'
	}
	return string(b)
}

type Entry struct {
	Path, Teaser, Initial string
	Runes                 int
	Valid                 bool
}

//gokernel:parallel
func Index(site string, titles []string) []Entry {
	entries := make([]Entry, len(titles))
	for i, title := range titles {
		s, volume := slug(title), "/a-m/"
		if s >= "n" {
			volume = "/n-z/"
		}
		entries[i] = Entry{
			Path:    site + volume + s + "-" + strconv.Itoa(i),
			Teaser:  teaser(capitalise(title), 24),
			Initial: strings.ToUpper(string([]rune(s)[:1])),
			Runes:   utf8.RuneCountInString(title),
			Valid:   utf8.ValidString(title),
		}
	}
	return entries
}

func Check(t *testing.T) {
	heads := []string{"", "The Große", "café", "Über", "東京の", "  why", "Ωmega", "caf\xe9", "10"}
	tails := []string{"", "!?", " Straße à Genève", " & the Gophers 🙂", " ラーメン屋さん案内", " — Привет, мир", "\xf0\x9f"}
	var titles []string
	for i := range 630 {
		titles = append(titles, heads[i%len(heads)]+strings.Repeat(tails[i%len(tails)], 1+i%4))
	}
	got, err := IndexKernel(t.Context(), "/blog", titles)
	same.OK(t, err)
	same.Bits(t, got, Index("/blog", titles))
}
