package load

import (
	"os"
	"path/filepath"
	"strings"
)

// Portable reports whether every build of p, which has bodies, has the same files, its tests aside.
func (p *Package) Portable() bool {
	dir := filepath.Dir(p.Fset.File(p.Files[0].FileStart).Name())
	entries, err := os.ReadDir(dir)
	if err != nil {
		return false
	}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		src, err := readSource(filepath.Join(dir, name))
		if err != nil || !Generated(filepath.Join(dir, name), src) && isConditional(name, src) {
			return false
		}
	}
	return true
}

// isConditional reports whether some builds have a file and others do not.
func isConditional(name string, src []byte) bool {
	for line := range strings.Lines(string(src)) {
		if condition, ok := strings.CutPrefix(line, "//go:build "); ok {
			return strings.TrimSpace(condition) != ignoreTag
		}
	}
	return !platform{}.includes(name, src)
}
