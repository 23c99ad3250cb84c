package outline

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"io"
	"path/filepath"
	"strings"
)

// IsConditional reports whether some builds leave a file out.
func IsConditional(fset *token.FileSet, file *ast.File) bool {
	return BuildConstraint(file) != "" || HasSuffix(filepath.Base(fset.File(file.Pos()).Name()))
}

// BuildConstraint is the file's go:build line, or "".
func BuildConstraint(file *ast.File) string {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Pos() < file.Package && constraint.IsGoBuild(c.Text) {
				return c.Text
			}
		}
	}
	return ""
}

// HasSuffix reports whether a file's name keeps it out of some builds.
func HasSuffix(name string) bool {
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	everywhere, _ := nowhere.MatchFile("", name)
	return !everywhere || strings.HasSuffix(name, "_test.go")
}
