package golden

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/ir"
)

// Parse reads and verifies the functions in text.
func Parse(t testing.TB, text string) []*ir.Func {
	t.Helper()
	funcs, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range funcs {
		Verify(t, f)
	}
	return funcs
}

// Verify ends the test if f is not valid.
func Verify(t testing.TB, f *ir.Func) {
	t.Helper()
	if err := ir.Verify(f); err != nil {
		t.Fatalf("%v\n%s", err, f)
	}
}

// Pass applies pass to a copy of each function in the file stem.ir, verifies the
// results and compares their text with stem.golden.
func Pass(t testing.TB, stem string, pass func(*ir.Func)) {
	t.Helper()
	stem = filepath.FromSlash(stem)
	text, err := os.ReadFile(stem + ".ir")
	if err != nil {
		t.Fatal(err)
	}
	var results []string
	for _, f := range Parse(t, string(text)) {
		f = f.Clone(f.Name)
		pass(f)
		Verify(t, f)
		results = append(results, f.String())
	}
	Compare(t, stem+".golden", strings.Join(results, "\n"))
}
