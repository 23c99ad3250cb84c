// Package frontend takes a loaded package to the IR of its kernel loops. It
// joins the packages below it: outline writes each loop's iteration as a func
// literal in a probe, load checks the package again with the probes appended,
// go/ssa builds the literals, and lower translates them.
//
// This package is part of the compiler and is not offered for import.
package frontend

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/frontend/basis"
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
	pkg := outlined(u)
	if problems := refuseLargeText(u); problems != nil {
		return pkg, nil, problems
	}
	funcs, err := outline.Analyze(pkg)
	problems, _ := err.(diag.List)
	named := map[string]bool{}
	funcs = slices.DeleteFunc(funcs, func(f *outline.Func) bool {
		if named[f.Name] { // as Go allows for init and _
			problems.Add(f.Pos, "another annotated function is called %s too; give this one a name of its own", f.Name)
			return true
		}
		named[f.Name] = true
		return !slices.Contains(u.Own, f.File) || hasTooManyLoops(f, &problems)
	})
	return pkg, funcs, problems.Err()
}

// Probe readies outlined functions of a unit for translation.
func (fe *Frontend) Probe(u *load.Unit, funcs []*outline.Func) (*Probed, error) {
	probes := map[*ast.File]string{}
	for _, f := range funcs {
		probes[f.File] += f.Probe() + "\n"
	}
	probed, err := u.With(probes, foreignTypes(u, funcs...))
	if err != nil {
		return nil, blameProbe(u, funcs, err)
	}
	library := map[string]*ssa.Package{}
	for _, dir := range slices.Sorted(maps.Keys(u.Library)) {
		library[dir] = fe.create(u.Library[dir])
	}
	finder := basis.NewFinder(u, probed)
	p := &Probed{files: map[*ast.File]*ast.File{}, finder: finder, translated: map[*outline.Func][]*ssa.Function{}, config: lower.Config{
		Own:       fe.create(probed),
		Library:   library,
		HasBodies: func(p *types.Package) bool { return fe.portable[p] != nil },
		Portable:  func(p *types.Package) bool { return fe.portable[p]() },
		Source:    func(path string) (string, []byte) { return filepath.Base(path), u.Written(path) },
		Standard:  u.Standard,
		NeedsC: func(fn *ssa.Function) bool {
			p := finder.PackageOf(fn)
			return p != nil && p.NeedsC(cmp.Or(fn.Origin(), fn).Object())
		},
	}}
	for i, f := range u.Files {
		p.files[f] = probed.Files[i]
	}
	return p, nil
}

// blameProbe finds the function whose probe does not compile.
func blameProbe(u *load.Unit, funcs []*outline.Func, fault error) error {
	culprit := funcs[0]
	for _, f := range funcs {
		if _, err := u.With(map[*ast.File]string{f.File: f.Probe()}, foreignTypes(u, f)); err != nil {
			culprit, fault = f, err
			break
		}
	}
	return &diag.Bug{Subject: diag.Subject(culprit.Name, culprit.Pos), Cause: fmt.Errorf("the outlined loops are not valid Go: %v", fault)}
}

// foreignTypes are the types of other packages that the probes of funcs name.
func foreignTypes(u *load.Unit, funcs ...*outline.Func) []*types.TypeName {
	foreign := []*types.TypeName{u.Library["runtime"].Types.Scope().Lookup(outline.Table).(*types.TypeName)}
	for _, f := range funcs {
		foreign = append(foreign, f.Foreign...)
	}
	return foreign
}

// create declares a package and its imports to go/ssa. Their functions are built only if a kernel reaches them.
func (fe *Frontend) create(p *load.Package) *ssa.Package {
	if created := fe.program.Package(p.Types); created != nil {
		return created
	}
	for _, path := range slices.Sorted(maps.Keys(p.Imports)) {
		fe.create(p.Imports[path])
	}
	for _, imported := range p.Types.Imports() {
		if imported.Path() == "C" {
			fe.program.CreatePackage(imported, nil, nil, true) // it is empty
		}
	}
	if p.Info != nil {
		fe.portable[p.Types] = sync.OnceValue(p.Portable)
	}
	return fe.program.CreatePackage(p.Types, p.Files, p.Info, true)
}
