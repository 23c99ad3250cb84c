package basis

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/frontend/outline"
)

// Builds are those that have the declarations from which some kernels were compiled.
type Builds struct {
	Condition constraint.Expr // nil if they are all the builds that have the function
	Names     []string        // the declarations that differ in the others
}

func (g *gathering) builds(annotated *outline.Func) (b Builds) {
	own := outline.Condition(filepath.Base(g.unit.Path(annotated.File)), annotated.File)
	conditions := map[string]constraint.Expr{}
	require := func(name string, c constraint.Expr) {
		if c != nil && !implies(own, c) {
			conditions[c.String()], b.Names = c, append(b.Names, name)
		}
	}
	for _, obj := range g.objects {
		require(obj.Pkg().Name()+"."+nameOf(obj), g.conditionOf(obj))
		for method := range g.methods {
			require(obj.Pkg().Name()+"."+obj.Name()+"."+method, g.conditionOfMethod(obj, method))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(conditions)) {
		b.Condition = outline.All(b.Condition, conditions[key])
	}
	slices.Sort(b.Names)
	b.Names = slices.Compact(b.Names)
	return b
}

// implies is true only where that is plain to see.
func implies(given, c constraint.Expr) bool {
	if and, ok := given.(*constraint.AndExpr); ok && (implies(and.X, c) || implies(and.Y, c)) {
		return true
	}
	return given != nil && given.String() == c.String()
}

// fileCondition is that of the file which declares obj, in one of the packages with bodies.
func (f *Finder) fileCondition(obj types.Object) constraint.Expr {
	p, path := f.packages[obj.Pkg()], f.unit.Fset.File(obj.Pos()).Name()
	file := p.Files[slices.IndexFunc(p.Files, func(file *ast.File) bool { return p.Path(file) == path })]
	return outline.Condition(filepath.Base(path), file)
}

// conditionOf says in which builds obj is as the unit has it. It is nil if it is so in all that have it.
func (f *Finder) conditionOf(obj types.Object) constraint.Expr {
	if isLocal(obj) {
		return nil
	}
	if p := f.packages[obj.Pkg()]; p != nil {
		if c := f.fileCondition(obj); c != nil && p.Varies(obj, nameOf(obj)) {
			return c
		}
		return nil
	}
	// Those functions of the standard library that can run on a device do the same everywhere, except with paths.
	switch name := obj.Pkg().Path() + "." + obj.Name(); {
	case name == "runtime.GOARCH":
		return &constraint.TagExpr{Tag: f.unit.GOARCH}
	case name == "runtime.GOOS", strings.HasPrefix(name, "path/filepath.") && f.unit.GOOS == "windows":
		return &constraint.TagExpr{Tag: f.unit.GOOS}
	case strings.HasPrefix(name, "path/filepath."):
		return &constraint.NotExpr{X: &constraint.TagExpr{Tag: "windows"}}
	case is[*types.Const](obj) || is[*types.TypeName](obj):
		path := f.unit.Fset.File(obj.Pos()).Name()
		file, _ := parser.ParseFile(token.NewFileSet(), "", f.unit.Written(path), parser.PackageClauseOnly|parser.ParseComments)
		return outline.Condition(filepath.Base(path), file)
	}
	return nil
}
