package conduct

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/gokernel/gokernel/frontend/directive"
	"github.com/gokernel/gokernel/frontend/load"
)

// A program is a package and those that it depends on, short of the standard library.
type program struct {
	*load.Unit
	bodies map[*types.Func]body
	plain  map[*types.Func]*types.Func // the function of each stub
	funcs  []*types.Func               // those that are not methods
	named  []*types.Named              // the types that may have methods
}

type body struct {
	*ast.FuncDecl
	info *types.Info
}

func newProgram(u *load.Unit) *program {
	p := &program{Unit: u, bodies: map[*types.Func]body{}, plain: map[*types.Func]*types.Func{}}
	p.add(u.Package, map[*load.Package]bool{})
	return p
}

func (p *program) add(pkg *load.Package, seen map[*load.Package]bool) {
	if seen[pkg] || pkg.Info == nil || p.Standard(pkg.Types.Path()) {
		return
	}
	seen[pkg] = true
	for _, file := range pkg.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				p.bodies[pkg.Info.Defs[decl.Name].(*types.Func)] = body{decl, pkg.Info}
			}
		}
		annotated, _ := directive.Scan(pkg.Fset, file)
		for _, a := range annotated {
			f := pkg.Info.Defs[a.Decl.Name].(*types.Func)
			stub := pkg.Types.Scope().Lookup(a.StubName())
			if receiver := f.Signature().Recv(); receiver != nil {
				stub, _, _ = types.LookupFieldOrMethod(receiver.Type(), true, pkg.Types, a.StubName())
			}
			if stub, ok := stub.(*types.Func); ok {
				p.plain[stub.Origin()] = f
			}
		}
	}
	for _, name := range pkg.Types.Scope().Names() {
		switch obj := pkg.Types.Scope().Lookup(name).(type) {
		case *types.Func:
			p.funcs = append(p.funcs, obj)
		case *types.TypeName:
			if t, ok := obj.Type().(*types.Named); ok && !types.IsInterface(t) {
				p.named = append(p.named, t)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		p.add(pkg.Imports[path], seen)
	}
}
