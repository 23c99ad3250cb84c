package generate

import (
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// plan is the Output that gives dir files with these names and texts, after our header.
func plan(t *testing.T, dir string, texts map[string]string) *Output {
	t.Helper()
	files := fileSet{}
	for name, text := range texts {
		if problems := files.add(name, []byte(kernelHeader+text), token.Position{}); problems != nil {
			t.Fatal(problems)
		}
	}
	changes, conflicts, err := compare(dir, files)
	if err != nil || conflicts != nil {
		t.Fatal(err, conflicts)
	}
	return &Output{workDir: dir, changes: changes}
}

func write(t *testing.T, dir string, texts map[string]string) {
	t.Helper()
	if err := plan(t, dir, texts).Write(); err != nil {
		t.Fatal(err)
	}
}

func wantTree(t *testing.T, dir string, want ...string) {
	t.Helper()
	var got []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		got = append(got, name)
		return err
	})
	if err != nil || !slices.Equal(got[1:], want) {
		t.Errorf("got %q, %v; want %q", got[1:], err, want)
	}
}

func TestWriteTouchesOnlyWhatChanged(t *testing.T) {
	dir := t.TempDir()
	stat := func() fs.FileInfo {
		info, err := os.Stat(filepath.Join(dir, "gokernel_gen.go"))
		if err != nil {
			t.Fatal(err)
		}
		return info
	}
	write(t, dir, map[string]string{"gokernel_gen.go": "same", "gokernel_gen/f.cl": "kernel"})
	before := stat()

	write(t, dir, map[string]string{"gokernel_gen.go": "same", "gokernel_gen/F.cl": "kernel"})
	wantTree(t, dir, "gokernel_gen", "gokernel_gen/F.cl", "gokernel_gen.go")
	if !os.SameFile(before, stat()) {
		t.Error("an unchanged file was replaced")
	}

	write(t, dir, nil)
	wantTree(t, dir)
}

func TestWriteThatFailsChangesNothing(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{"gokernel_gen.go": "old"})
	out := plan(t, dir, map[string]string{"gokernel_gen.go": "new", "gokernel_gen/F.cl": "kernel"})
	if err := os.WriteFile(filepath.Join(dir, "gokernel_gen"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if out.Write() == nil {
		t.Fatal("wrote into a directory that is a file")
	}
	wantTree(t, dir, "gokernel_gen", "gokernel_gen.go")
	if plan(t, dir, map[string]string{"gokernel_gen.go": "old"}).Stale() {
		t.Error("the Go file was replaced")
	}
}
