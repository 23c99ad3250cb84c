// Package frontend takes a loaded package to the IR of its kernel loops. It
// joins the packages below it: outline writes each loop's iteration as a func
// literal in a probe, load checks the package again with the probes appended,
// go/ssa builds the literals, and lower translates them.
//
// This package is part of the compiler and is not offered for import.
package frontend

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/load"
	"github.com/gokernel/gokernel/frontend/lower"
	"github.com/gokernel/gokernel/frontend/outline"
)

// A Frontend holds the SSA form that the units of one program share.
type Frontend struct {
	program  *ssa.Program
	portable map[*types.Package]func() bool // has the packages with bodies
}

// New returns a Frontend for the units of p.
func New(p *load.Program) *Frontend {
	return &Frontend{ssa.NewProgram(p.Fset, lower.Mode), map[*types.Package]func() bool{}}
}

// Outline takes apart the annotated functions in a unit's own files.
// With a diag.List for those that it refuses, it returns the rest.
func Outline(u *load.Unit) (*outline.Package, []*outline.Func, error) {
	pkg := &outline.Package{Fset: u.Fset, Files: u.Files, Source: u.Source, Types: u.Types, Info: u.Info}
	funcs, err := outline.Analyze(pkg)
	return pkg, slices.DeleteFunc(funcs, func(f *outline.Func) bool { return !slices.Contains(u.Own, f.File) }), err
}

// Probe readies outlined functions of a unit for translation.
func (fe *Frontend) Probe(u *load.Unit, funcs []*outline.Func) (*Probed, error) {
	probes := map[*ast.File]string{}
	foreign := []*types.TypeName{u.Library["runtime"].Types.Scope().Lookup(outline.Table).(*types.TypeName)}
	for _, f := range funcs {
		probes[f.File] += f.Probe() + "\n"
		foreign = append(foreign, f.Foreign...)
	}
	probed, err := u.With(probes, foreign)
	if err != nil {
		return nil, fmt.Errorf("the outlined loops are not valid Go:\n%v", err)
	}
	library := map[string]*ssa.Package{}
	for _, dir := range slices.Sorted(maps.Keys(u.Library)) {
		library[dir] = fe.create(u.Library[dir])
	}
	p := &Probed{files: map[*ast.File]*ast.File{}, config: lower.Config{
		Own:       fe.create(probed),
		Library:   library,
		HasBodies: func(p *types.Package) bool { return fe.portable[p] != nil },
		Portable:  func(p *types.Package) bool { return fe.portable[p]() },
		Source:    func(path string) (string, []byte) { return filepath.Base(path), u.Written(path) },
		Standard:  u.Standard,
	}}
	for i, f := range u.Files {
		p.files[f] = probed.Files[i]
	}
	return p, nil
}

// create declares a package and its imports to go/ssa. Their functions are built only if a kernel reaches them.
func (fe *Frontend) create(p *load.Package) *ssa.Package {
	if created := fe.program.Package(p.Types); created != nil {
		return created
	}
	for _, path := range slices.Sorted(maps.Keys(p.Imports)) {
		fe.create(p.Imports[path])
	}
	if p.Info != nil {
		fe.portable[p.Types] = sync.OnceValue(p.Portable)
	}
	return fe.program.CreatePackage(p.Types, p.Files, p.Info, true)
}
