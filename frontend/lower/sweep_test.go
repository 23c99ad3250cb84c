package lower_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/ir"
)

// Between them, these packages use nearly all of the language.
func TestStandardLibraryLowersToValidIR(t *testing.T) {
	lowerer, pkg := open(t, "refused")
	for _, path := range []string{"io", "math", "math/cmplx", "strconv", "sync", "time"} {
		library := lowerer.Library(pkg.Prog.ImportedPackage(path))
		if len(library) == 0 {
			t.Errorf("%s has no functions", path)
		}
		for _, name := range slices.Sorted(maps.Keys(library)) {
			if err := ir.Verify(library[name]); err != nil {
				t.Error(err)
			}
		}
	}
}
