package host_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gokernel/gokernel/generate"
)

// TestForms generates stubs for the package in testdata/forms, and runs its tests,
// which compare them with plain Go. GOKERNEL_DEVICE may name another device than cpu.
func TestForms(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	root, err := filepath.Abs("../..")
	check(err)
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	check(err)
	dir := t.TempDir()
	check(os.CopyFS(dir, os.DirFS("testdata/forms")))
	const module = "github.com/gokernel/gokernel"
	check(os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666))
	check(os.WriteFile(filepath.Join(dir, "go.mod"),
		fmt.Appendf(nil, "module example.com/m\n\ngo 1.26.0\n\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", module, root), 0o666))
	t.Setenv("GOWORK", "off")
	t.Setenv("GOFLAGS", "-mod=mod")
	t.Setenv("GOKERNEL_DEVICE", cmp.Or(os.Getenv("GOKERNEL_DEVICE"), "cpu"))

	out, err := generate.Run(dir, ".")
	check(err)
	check(out.Write())
	for _, args := range [][]string{{"vet", "."}, {"test", "-vet=off", "-count=1", "."}} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("go %s: %v\n%s", args[0], err, output)
		}
	}
}
