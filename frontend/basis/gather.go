package basis

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/frontend/load"
	"github.com/gokernel/gokernel/frontend/outline"
)

// A gathering is a growing set of the functions, constants, variables and types that packages declare.
type gathering struct {
	*Finder
	objects      []types.Object
	seen, traced map[types.Object]bool
	laidOut      map[types.Type]bool

	methods, asserted map[string]bool // the names of the methods that kernels call or assert, and of the latter
}

// ofKernels gathers what the translated functions are, name, and lay out, and what they assume of the annotated one.
func (f *Finder) ofKernels(annotated *outline.Func, translated []*ssa.Function) *gathering {
	g := &gathering{
		Finder: f, seen: map[types.Object]bool{}, traced: map[types.Object]bool{}, laidOut: map[types.Type]bool{},
		methods: map[string]bool{}, asserted: map[string]bool{},
	}
	for _, fn := range translated {
		g.addFunc(fn)
	}
	constants, arrays := annotated.Assumed()
	for _, e := range constants {
		g.addNamed(e, f.unit.Info)
	}
	for _, e := range arrays {
		g.addLengths(e, f.unit.Info)
	}
	for _, instance := range annotated.Instances { // whose entry spells its type arguments
		for n := range ast.Preorder(pathTo(f.probed, f.probed.Types.Scope().Lookup(instance.Entry).Pos())[1]) {
			if array, ok := n.(*ast.ArrayType); ok {
				g.addLengths(array, f.probed.Info)
			}
		}
	}
	return g
}

func (g *gathering) addFunc(fn *ssa.Function) {
	p := g.PackageOf(fn)
	if p == nil {
		g.addReceiver(fn)
		return
	}
	if declared, ok := fn.Object().(*types.Func); ok {
		g.add(declared.Origin())
	}
	g.addNamed(fn.Syntax(), p.Info)
	for t := range Layouts(fn) {
		g.addLayout(t)
	}
	for v := range values(fn) {
		if assertion, ok := v.(*ssa.TypeAssert); ok && types.IsInterface(assertion.AssertedType) {
			for method := range assertion.AssertedType.Underlying().(*types.Interface).Methods() {
				g.methods[method.Name()], g.asserted[method.Name()] = true, true
			}
		}
	}
}

// addReceiver adds the type to which a wrapper promotes a method.
func (g *gathering) addReceiver(wrapper *ssa.Function) {
	if wrapper.Signature.Recv() == nil {
		return
	}
	t := types.Unalias(wrapper.Signature.Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	if named, ok := t.(*types.Named); ok && g.packages[named.Obj().Pkg()] != nil {
		g.add(named.Obj())
	}
}

// addLayout adds the declared types that a value of type t holds in place.
func (g *gathering) addLayout(t types.Type) {
	if g.laidOut[t] {
		return
	}
	for part := range Parts(t) {
		g.laidOut[part] = true
		if named, ok := part.(interface{ Obj() *types.TypeName }); ok {
			g.add(named.Obj())
		}
	}
}

// addNamed adds what some text names. It leaves out the types that a declared type only points to.
func (g *gathering) addNamed(text ast.Node, info *types.Info) {
	ast.PreorderStack(text, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			switch obj := info.Uses[n].(type) {
			case *types.Const, *types.TypeName:
				g.add(obj)
			case *types.Var:
				if isGlobal(obj) {
					g.add(obj)
				}
				g.addLayout(obj.Type())
				g.trace(obj)
			case *types.Func:
				if isGlobal(obj) {
					g.add(obj)
				} else {
					g.methods[obj.Name()] = true
				}
				g.trace(obj)
			}
		case *ast.StarExpr, *ast.FuncType, *ast.InterfaceType, *ast.ChanType:
			return !slices.ContainsFunc(stack, func(n ast.Node) bool { return is[*ast.StructType](n) })
		}
		return true
	})
}

// add includes what the declaration of a constant or type names in turn.
func (g *gathering) add(obj types.Object) {
	if g.seen[obj] || obj.Pkg() == nil || !obj.Pos().IsValid() {
		return
	}
	g.seen[obj], g.objects = true, append(g.objects, obj)
	p := g.packages[obj.Pkg()]
	if p == nil || !is[*types.Const](obj) && !is[*types.TypeName](obj) {
		return
	}
	around := pathTo(p, obj.Pos())
	if len(around) > 2 && is[*ast.TypeSpec](around[1]) {
		g.addNamed(around[1], p.Info)
	} else if len(around) > 2 && is[*ast.ValueSpec](around[1]) {
		g.addNamed(valuesOf(around[1].(*ast.ValueSpec), around[2].(*ast.GenDecl)), p.Info)
	}
}

// valuesOf is the line of a group of constants whose values those of spec have.
func valuesOf(spec *ast.ValueSpec, group *ast.GenDecl) *ast.ValueSpec {
	for i := slices.Index(group.Specs, ast.Spec(spec)); spec.Values == nil; i-- {
		spec = group.Specs[i-1].(*ast.ValueSpec)
	}
	return spec
}

// pathTo lists the nodes of p around the identifier at pos, from that to its file.
func pathTo(p *load.Package, pos token.Pos) []ast.Node {
	for _, file := range p.Files {
		if file.FileStart <= pos && pos < file.FileEnd {
			path, _ := astutil.PathEnclosingInterval(file, pos, pos)
			return path
		}
	}
	return nil
}
