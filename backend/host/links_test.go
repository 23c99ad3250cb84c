package host

import (
	"bytes"
	"testing"

	"github.com/gokernel/gokernel/ir"
)

func TestLinkIsDeclaredOnce(t *testing.T) {
	source := func(name string) string {
		return "package p\n//gokernel:parallel\nfunc " + name + "(x []int) { for i := range x { x[i] = 0 } }"
	}
	sources := map[string]string{"p.go": source("F"), "q.go": "//go:build !never\n\n" + source("G")}
	declarations := 0
	for name, text := range generate(t, sources, func(int) Loop { return Loop{Globals: []*ir.Var{{Package: "example.com/tables", Name: "private"}}} }) {
		n := bytes.Count(text, []byte("//go:linkname"))
		if declarations += n; n > 0 && bytes.Contains(text, []byte("//go:build")) {
			t.Errorf("%s declares the variable for some builds only", name)
		}
	}
	if declarations != 1 {
		t.Errorf("the variable is declared %d times", declarations)
	}
}
