package emit

import (
	"testing"

	"github.com/gokernel/gokernel/ir"
)

func TestComments(t *testing.T) {
	var comments Comments
	for _, c := range []struct{ text, want string }{
		{"\t\tx  := 1", "// x := 1"},
		{"\t\tx  := 1", ""},
		{" ", ""},
		{"α /* b */", "// <U+03B1> /<U+002A> b *<U+002F>"},
		{`"\n" // \ `, `// "\n" // <U+005C>`},
		{"???/", "// ?<U+003F><U+003F>/"},
		{"a\r\nb\x00", "// a b<U+0000>"},
	} {
		if got := comments.Next(&ir.Pos{Text: c.text}); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestNames(t *testing.T) {
	names := Names{}
	for _, c := range []struct{ name, want string }{
		{"x", "x_"}, {"x", "x_2_"}, {"x_2", "x_2_2_"}, {"p.X", "p_X_"}, {"__FILE_", "FILE_"}, {"α", "v_"}, {"β", "v_2_"}, {"_1", "v1_"},
	} {
		if got := names.New(c.name); got != c.want {
			t.Errorf("%q: got %q, want %q", c.name, got, c.want)
		}
	}
}
