package generate

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/gokernel/gokernel/frontend/load"
)

// Write brings the generated files up to date, and leaves alone those that are.
// No file is replaced until all the new ones are on disk, and then each is replaced at once.
func (o *Output) Write() error {
	staged := make([]string, len(o.changes))
	defer o.tidy(staged)
	for i, c := range o.changes {
		if c.new == nil {
			continue
		}
		var err error
		if staged[i], err = stage(c); err != nil {
			return err
		}
	}
	for i, c := range o.changes {
		if err := c.commit(staged[i]); err != nil {
			return err
		}
	}
	return nil
}

// stage writes the new text beside its destination, under a name that the go command overlooks.
func stage(c change) (temporary string, err error) {
	dir := filepath.Dir(c.path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	f, err := os.CreateTemp(dir, ".gokernel-*")
	if err != nil {
		return "", err
	}
	_, err = f.Write(c.new)
	return f.Name(), cmp.Or(err, f.Close(), os.Chmod(f.Name(), 0o644))
}

func (c change) commit(staged string) error {
	if c.new == nil {
		return os.Remove(c.path)
	}
	return os.Rename(staged, c.path)
}

// tidy removes what is still staged, and any directory of kernels that is now empty.
func (o *Output) tidy(staged []string) {
	for _, path := range staged {
		_ = os.Remove(path) // fails if it was committed, or never made
	}
	for _, c := range o.changes {
		dir := filepath.Dir(c.path)
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.Name() == load.GeneratedName {
			_ = os.Remove(dir) // fails unless it is empty
		}
	}
}
