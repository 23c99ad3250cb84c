// Package outlinetest makes packages for tests of outlines, without running the go command.
//
// This package is part of the compiler and is not offered for import.
package outlinetest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/frontend/outline"
)

// library stands in for the packages that a test's source may import.
var library = map[string]string{
	"context":        "package context; type Context interface{ Err() error; Done() <-chan struct{} }",
	"errors":         "package errors; func New(string) error { return nil }",
	"math":           "package math; const Pi = 3; func Sqrt(float64) float64 { return 0 }; func Max(x, y float64) float64 { return 0 }",
	"example.com/m2": "package math; func Sqrt(float64) float64 { return 0 }",
}

type importer map[string]*types.Package

func (m importer) Import(path string) (*types.Package, error) {
	if m[path] == nil {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, library[path], 0)
		if err != nil {
			return nil, fmt.Errorf("no stand-in for %s: %w", path, err)
		}
		m[path], err = new(types.Config).Check(path, fset, []*ast.File{file}, nil)
		return m[path], err
	}
	return m[path], nil
}

// Parse parses files, given by name, with their signatures appended.
func Parse(t testing.TB, files map[string]string) *outline.Package {
	t.Helper()
	return parse(t, files, "")
}

// Check is Parse, followed by a type check.
func Check(t testing.TB, files map[string]string) *outline.Package {
	t.Helper()
	return check(t, Parse(t, files))
}

// Probe checks the one file p.go again, with a function's probe appended.
func Probe(t testing.TB, src string, f *outline.Func) *outline.Package {
	t.Helper()
	return check(t, parse(t, map[string]string{"p.go": src}, f.Probe()))
}

func parse(t testing.TB, files map[string]string, probe string) *outline.Package {
	t.Helper()
	sources := map[*ast.File][]byte{}
	p := &outline.Package{Fset: token.NewFileSet(), Source: func(f *ast.File) []byte { return sources[f] }}
	read := func(name, src string) *ast.File {
		file, err := parser.ParseFile(p.Fset, name, src, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		sources[file] = []byte(src)
		return file
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		src := files[name]
		p.Files = append(p.Files, read(name, src+outline.Signatures(p.Fset, read(name, src), []byte(src))+probe))
	}
	return p
}

func check(t testing.TB, p *outline.Package) *outline.Package {
	t.Helper()
	imports := importer{}
	context, err := imports.Import("context")
	if err != nil {
		t.Fatal(err)
	}
	p.Types = types.NewPackage("example.com/p", p.Files[0].Name.Name)
	p.Info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{},
	}
	outline.Declare(p.Types, context.Scope().Lookup("Context").(*types.TypeName))
	if err := types.NewChecker(&types.Config{Importer: imports}, p.Fset, p.Types, p.Info).Files(p.Files); err != nil {
		t.Fatal(err)
	}
	return p
}
