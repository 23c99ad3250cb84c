package outline

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/token"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// IsConditional reports whether some builds leave a file out.
func IsConditional(fset *token.FileSet, file *ast.File) bool {
	return BuildConstraint(file) != "" || HasSuffix(filepath.Base(fset.File(file.Pos()).Name()))
}

// BuildConstraint is the go:build line that keeps a file out of the same builds as the text of this one does, or "".
func BuildConstraint(file *ast.File) string {
	if c := All(textConditions(file)...); c != nil {
		return "//go:build " + c.String()
	}
	return ""
}

// Condition says which builds have the file of this name, tests or not. It is nil if all do.
func Condition(name string, file *ast.File) constraint.Expr {
	conditions := textConditions(file)
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")
	if last := len(words) - 1; !nameAllows(name, "none") {
		if !nameAllows(name, words[last]) {
			conditions = append(conditions, &constraint.TagExpr{Tag: words[last-1]})
		}
		conditions = append(conditions, &constraint.TagExpr{Tag: words[last]})
	}
	return All(conditions...)
}

// All is the conjunction of those conditions that are not nil, or nil.
func All(conditions ...constraint.Expr) (all constraint.Expr) {
	for _, c := range conditions {
		if all == nil {
			all = c
		} else if c != nil {
			all = &constraint.AndExpr{X: all, Y: c}
		}
	}
	return all
}

// Not is the opposite of a condition, without the double negation that the go command refuses. Nil stays nil.
func Not(c constraint.Expr) constraint.Expr {
	switch c := c.(type) {
	case nil:
		return nil
	case *constraint.NotExpr:
		return c.X
	}
	return &constraint.NotExpr{X: c}
}

// textConditions are a file's go:build line or else its +build lines, and what an import of C implies.
func textConditions(file *ast.File) []constraint.Expr {
	var current, legacy []constraint.Expr
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, c := range group.List {
			switch expr, err := constraint.Parse(c.Text); {
			case err != nil:
			case constraint.IsGoBuild(c.Text):
				current = append(current, expr)
			case group != file.Doc:
				legacy = append(legacy, expr)
			}
		}
	}
	if current == nil {
		current = legacy
	}
	if ImportsC(file) && !slices.ContainsFunc(current, func(c constraint.Expr) bool { return c.String() == "cgo" }) {
		current = append(current, &constraint.TagExpr{Tag: "cgo"})
	}
	return current
}

// ImportsC reports whether a file uses cgo.
func ImportsC(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}

// HasSuffix reports whether a file's name keeps it out of some builds.
func HasSuffix(name string) bool {
	return !nameAllows(name, "none") || strings.HasSuffix(name, "_test.go")
}

// nameAllows reports whether a file's name lets it into a build whose system and processor are both called word.
func nameAllows(name, word string) bool {
	ctxt := build.Context{GOOS: word, GOARCH: word, OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	allowed, _ := ctxt.MatchFile("", name)
	return allowed
}
