package generate

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/testmodule"
)

// BenchmarkRun generates for a package with copies of ten kernels of different kinds.
func BenchmarkRun(b *testing.B) {
	ten, err := os.ReadFile(filepath.Join("testdata", "ten.go"))
	if err != nil {
		b.Fatal(err)
	}
	exported := regexp.MustCompile(`(?m)^func [A-Z]\w*`)
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprint(10*copies), func(b *testing.B) {
			var archive strings.Builder
			for i := range copies {
				fmt.Fprintf(&archive, "-- ten%d.go --\n%s", i, exported.ReplaceAll(ten, fmt.Append(nil, "${0}", i)))
			}
			dir := testmodule.New(b, archive.String())
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Run(dir, "."); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
