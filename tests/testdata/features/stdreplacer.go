// A strings.Replacer, whether or not the host has used it before.
package stdreplacer

import (
	"strings"
	"testing"

	"programs/same"
)

//gokernel:parallel
func Escape(lines []string, r *strings.Replacer) []string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = r.Replace(line)
	}
	return escaped
}

func Check(t *testing.T) {
	lines := []string{"a < b && b < c", "", "plain"}
	for _, pairs := range [][]string{{"<", "&lt;", "&", "&amp;"}, {"a", "b"}, {"&&", "and"}, {"b <", "x", "a", "yy"}} {
		r := strings.NewReplacer(pairs...)
		for range 2 {
			got, err := EscapeKernel(t.Context(), lines, r)
			same.OK(t, err)
			same.Bits(t, got, Escape(lines, r))
		}
	}
}
