package emit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/ir"
)

const (
	maxComment = 140
	maxName    = 40
)

// Comments yields the Go source of a run of statements, each line when it changes.
type Comments struct{ last string }

// Next is the comment to print before a statement at pos, or "" for none.
func (c *Comments) Next(pos *ir.Pos) string {
	if pos == nil || pos.Text == c.last || strings.TrimSpace(pos.Text) == "" {
		return ""
	}
	c.last = pos.Text
	return "// " + escape(pos.Text)
}

// escape leaves printable ASCII that can neither end a comment nor continue it on the next line.
func escape(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > maxComment {
		runes = append(runes[:maxComment], '.', '.', '.')
	}
	var out strings.Builder
	var previous rune
	for i, r := range runes {
		splices := r == '\\' && i == len(runes)-1
		trigraph := r == '?' && previous == '?'
		delimits := r == '/' && previous == '*' || r == '*' && previous == '/'
		if r < ' ' || r > '~' || splices || trigraph || delimits {
			fmt.Fprintf(&out, "<%U>", r)
		} else {
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
}

// Names makes distinct identifiers of the user's names. Each starts with a letter
// and ends with an underscore, as no keyword, built-in or macro of either language does.
type Names map[string]bool

var separators = regexp.MustCompile(`[^A-Za-z0-9]+`)

// New is an identifier that resembles name.
func (taken Names) New(name string) string {
	stem := strings.Trim(separators.ReplaceAllString(name, "_"), "_")
	if stem == "" || stem[0] <= '9' {
		stem = "v" + stem
	}
	stem = stem[:min(len(stem), maxName)]
	id := stem + "_"
	for n := 2; taken[id]; n++ {
		id = stem + "_" + strconv.Itoa(n) + "_"
	}
	taken[id] = true
	return id
}
