// Package testmodule writes small modules for tests to load.
package testmodule

import (
	"os"
	"testing"

	"golang.org/x/tools/txtar"
)

// New writes the files of a txtar archive as the module example.com/m, and returns its directory.
func New(t testing.TB, archive string) string {
	t.Helper()
	t.Setenv("GOWORK", "off")
	t.Setenv("GOPROXY", "off")
	files, err := txtar.FS(txtar.Parse([]byte("-- go.mod --\nmodule example.com/m\n\ngo 1.26\n" + archive)))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}
