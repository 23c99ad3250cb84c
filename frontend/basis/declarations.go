package basis

import (
	"cmp"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/internal/fingerprint"
	"github.com/gokernel/gokernel/runtime/plan"
)

// callees lists an annotated function, and those of its package that it reaches by name. What its stub tells the runtime rests on them.
func (f *Finder) callees(annotated *outline.Func) []types.Object {
	u := f.unit
	declared := func(obj types.Object) ast.Node { return pathTo(u.Package, obj.Pos())[1] }
	name := pathTo(u.Package, u.Fset.File(annotated.File.Pos()).Pos(annotated.Pos.Offset))[0].(*ast.Ident)
	reached := []types.Object{u.Info.Defs[name]}
	seen := map[types.Object]bool{reached[0]: true}
	for i := 0; i < len(reached); i++ {
		for n := range ast.Preorder(declared(reached[i])) {
			id, _ := n.(*ast.Ident)
			fn, ok := u.Info.Uses[id].(*types.Func)
			if ok && fn.Pkg() == u.Types && !seen[fn.Origin()] && is[*ast.FuncDecl](declared(fn)) {
				seen[fn.Origin()], reached = true, append(reached, fn.Origin())
			}
		}
	}
	return reached
}

// declarations digests those of the objects that a program may find beside its own source.
// Variables are left out, since kernels read them afresh.
func (f *Finder) declarations(objects []types.Object) (list []plan.Declaration) {
	for _, obj := range objects {
		p := f.packages[obj.Pkg()]
		if p == nil || p.Module != f.unit.Module || is[*types.Var](obj) || isLocal(obj) {
			continue
		}
		file := p.Fset.File(obj.Pos())
		if f.digests[file.Name()] == nil {
			f.digests[file.Name()] = fingerprint.File(p.Written(file.Name()))
		}
		digests := f.digests[file.Name()]
		i, _ := slices.BinarySearchFunc(digests, file.Offset(obj.Pos()), func(d fingerprint.Declaration, offset int) int { return d.End - offset })
		path, err := filepath.Rel(f.unit.Dir(), file.Name())
		if i < len(digests) && err == nil { // after the last come the stubs and probes
			list = append(list, plan.Declaration{File: filepath.ToSlash(path), Name: nameOf(obj), Digest: digests[i].Digest})
		}
	}
	slices.SortFunc(list, func(a, b plan.Declaration) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Name, b.Name))
	})
	seen := map[uint64]bool{}
	return slices.DeleteFunc(list, func(d plan.Declaration) bool { // a group of constants has one digest
		repeated := seen[d.Digest]
		seen[d.Digest] = true
		return repeated
	})
}

func isLocal(obj types.Object) bool { return obj.Parent() != nil && obj.Parent() != obj.Pkg().Scope() }

func isGlobal(obj types.Object) bool { return obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() }
