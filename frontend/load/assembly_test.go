package load

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestAssemblyGivesWayToItsGoVersion(t *testing.T) {
	const sum = "func sum(x []int) int { return len(x) }\n"
	for _, c := range []struct{ name, portable, want string }{
		{"code", "import \"math/bits\"\nconst fast = false\nfunc sum(x []int) int { return bits.UintSize }\n", "sum_other.go"},
		{"a variable", "var table [4]int\n" + sum, "sum_amd64.go"},
		{"a size", "const width = 4\n" + sum, "sum_amd64.go"},
		{"a type", "type state struct{}\n" + sum, "sum_amd64.go"},
	} {
		unit := mustLoad(t, "-- p.go --\npackage p\n"+annotated("F")+
			"-- sum_amd64.go --\n//go:build !noasm\n\npackage p\nfunc sum(x []int) int\n"+
			"-- sum_amd64.s --\n"+
			"-- sum_other.go --\n//go:build !amd64 || noasm\n\npackage p\n"+c.portable)[0]
		var got []string
		for _, f := range unit.Files {
			got = append(got, filepath.Base(unit.Path(f)))
		}
		if want := []string{"p.go", c.want}; !slices.Equal(got, want) {
			t.Errorf("with %s in the Go version: loaded %v, want %v", c.name, got, want)
		}
	}
}
