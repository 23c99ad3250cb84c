// Package basis finds the declarations that a function's kernels were compiled from. A stub's
// own text is compiled with the program, but its kernels go wrong if one of those differs:
// after an edit, or in a build that has other files.
//
// This package is part of the compiler and is not offered for import.
package basis

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/load"
	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/internal/fingerprint"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Basis is what one function's kernels depend on.
type Basis struct {
	Declarations []plan.Declaration
	Builds       Builds
}

// A Finder serves the functions of one unit.
type Finder struct {
	unit     *load.Unit
	probed   *load.Package
	packages map[*types.Package]*load.Package     // those with bodies, short of the standard library
	digests  map[string][]fingerprint.Declaration // by the path of a file
}

// NewFinder takes a unit, and its package as it was checked with the probes.
func NewFinder(u *load.Unit, probed *load.Package) *Finder {
	f := &Finder{unit: u, probed: probed, packages: map[*types.Package]*load.Package{}, digests: map[string][]fingerprint.Declaration{}}
	f.add(u.Package)
	f.add(probed)
	return f
}

func (f *Finder) add(p *load.Package) {
	if f.packages[p.Types] == nil && p.Info != nil && !f.unit.Standard(p.Types.Path()) {
		f.packages[p.Types] = p
		for _, imported := range p.Imports {
			f.add(imported)
		}
	}
}

// Of is the basis of an annotated function, given the functions that were translated for its loops.
func (f *Finder) Of(annotated *outline.Func, translated []*ssa.Function) Basis {
	g := f.ofKernels(annotated, translated)
	return Basis{f.declarations(slices.Concat(f.callees(annotated), g.objects)), g.builds(annotated)}
}

// PackageOf is the package whose text holds fn. It is nil for a function without text, and for those of Go and gokernel.
func (f *Finder) PackageOf(fn *ssa.Function) *load.Package {
	if fn.Syntax() == nil {
		return nil
	}
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if fn.Object() != nil {
		return f.packages[fn.Object().Pkg()]
	}
	return f.packages[fn.Pkg.Pkg] // it initialises variables
}

// nameOf is Type.Method for a method.
func nameOf(obj types.Object) string {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Signature().Recv() == nil {
		return obj.Name()
	}
	receiver := types.Unalias(fn.Signature().Recv().Type())
	if pointer, ok := receiver.(*types.Pointer); ok {
		receiver = types.Unalias(pointer.Elem())
	}
	return receiver.(*types.Named).Obj().Name() + "." + obj.Name()
}

func is[T any](x any) bool {
	_, ok := x.(T)
	return ok
}
