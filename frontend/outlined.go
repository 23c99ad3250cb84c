package frontend

import (
	"go/ast"
	"go/types"

	"github.com/gokernel/gokernel/frontend/load"
	"github.com/gokernel/gokernel/frontend/outline"
)

// outlined is a unit as package outline reads it.
func outlined(u *load.Unit) *outline.Package {
	dependencies := map[*types.Package]*load.Package{}
	var add func(*load.Package)
	add = func(p *load.Package) {
		for _, imported := range p.Imports {
			if dependencies[imported.Types] == nil && !u.Standard(imported.Types.Path()) {
				dependencies[imported.Types] = imported
				add(imported)
			}
		}
	}
	add(u.Package)
	imported := func(pkg *types.Package) ([]*ast.File, *types.Info) {
		if p := dependencies[pkg]; p != nil {
			return p.Files, p.Info
		}
		return nil, nil
	}
	return &outline.Package{Fset: u.Fset, Files: u.Files, Source: u.Source, Types: u.Types, Info: u.Info, Imported: imported}
}
