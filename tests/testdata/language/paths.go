// The parts of net/url, path/filepath and io/fs that only work on text run on devices.
package paths

import (
	"errors"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"testing"

	"programs/same"
)

//gokernel:parallel
func Links(names []string) {
	for i, name := range names {
		if fs.ValidPath(name) {
			names[i] = url.QueryEscape(name) + filepath.Ext(name)
		} else if errors.Is(&fs.PathError{Path: name, Err: fs.ErrInvalid}, fs.ErrInvalid) {
			names[i] = "invalid"
		}
	}
}

func Check(t *testing.T) {
	got := []string{"a b/ü.go", "../up", "plain", "", "x.tar.gz"}
	want := slices.Clone(got)
	Links(want)
	same.OK(t, LinksKernel(t.Context(), got))
	same.Bits(t, got, want)
}
