package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/frontend/outline"
)

// Dir is the directory of p, which has bodies.
func (p *Package) Dir() string { return filepath.Dir(p.Path(p.Files[0])) }

// readSiblings parses the files that only other builds of p have, or its tests.
func (p *Package) readSiblings() (siblings []*ast.File) {
	paths, _ := goFiles(p.Dir()) // the go command has read the directory
	for _, path := range paths {
		if slices.ContainsFunc(p.Files, func(f *ast.File) bool { return p.Path(f) == path }) {
			continue
		}
		src, err := readSource(path)
		if err != nil || Generated(path, src) || slices.Contains(userTags(src), ignoreTag) {
			continue
		}
		file, err := parser.ParseFile(p.Fset, path, src, parser.ParseComments|parser.SkipObjectResolution)
		if err == nil && file.Name.Name == p.Types.Name() { // the faults of other builds are not ours to report
			siblings = append(siblings, file)
		}
	}
	return siblings
}

// Varies reports whether other builds of p have a declaration of their own for obj, which [outline.Declared]
// calls name, and which a kernel cannot stand for. The author of assembly or C that has a Go version vouches for that.
func (p *Package) Varies(obj types.Object, name string) bool {
	_, isFunc := obj.(*types.Func)
	if p.hasAssembly && (isFunc || obj.Type() == types.Typ[types.UntypedBool]) {
		return false
	}
	return slices.ContainsFunc(p.Declaring(name), func(file *ast.File) bool { return !isFunc || !outline.ImportsC(file) })
}

// Declaring lists the files of other builds of p, tests aside, that declare what [outline.Declared] calls name.
func (p *Package) Declaring(name string) []*ast.File { return p.elsewhere()[name] }

func (p *Package) indexSiblings() map[string][]*ast.File {
	declaring := map[string][]*ast.File{}
	for _, file := range p.siblings() {
		if !strings.HasSuffix(p.Path(file), "_test.go") {
			for name := range outline.Declared(file) {
				declaring[name] = append(declaring[name], file)
			}
		}
	}
	return declaring
}

// makeRoom readies a package that is to get stubs. It refuses the names that would keep them
// from compiling in any of its builds, and keeps generated code from choosing such names.
func (p *Package) makeRoom() (problems diag.List) {
	everywhere := slices.DeleteFunc(slices.Clone(p.Files), func(f *ast.File) bool { return outline.IsConditional(p.Fset, f) })
	problems = outline.Clashes(p.Fset, slices.Concat(everywhere, p.siblings()))
	for _, file := range slices.Concat(p.Files, p.siblings()) {
		for name, pos := range outline.Declared(file) {
			switch {
			case slices.Contains(neededByStubs, name):
				problems.Add(p.Fset.Position(pos), "this hides Go's own %s, which stubs need; choose another name", name)
			case isImport(file, pos) && !strings.HasPrefix(name, "gokernel"):
			case name == "context" || strings.HasPrefix(name, "gk") || strings.HasPrefix(name, "gokernel"):
				p.Types.Scope().Insert(types.NewLabel(token.NoPos, p.Types, name))
			}
		}
	}
	return problems
}

var neededByStubs = []string{"error", "nil", "string"}

func isImport(file *ast.File, pos token.Pos) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Pos() == pos })
}

// parseHead parses a file up to its imports. Its faults are reported when it is loaded.
func parseHead(src []byte) *ast.File {
	file, _ := parser.ParseFile(token.NewFileSet(), "", src, parser.ImportsOnly|parser.ParseComments|parser.SkipObjectResolution)
	return file
}
