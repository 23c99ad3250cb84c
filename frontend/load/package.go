package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/frontend/outline"
)

// Sizes is the layout of memory on every device.
var Sizes = types.SizesFor("gc", "amd64")

// A Package is a package that has been type-checked without error.
type Package struct {
	*Sources
	Types   *types.Package
	Imports map[string]*Package // by the path that its files use
	Module  string              // the path of its module; "" in the standard library

	// These are nil if only its declarations were checked.
	Files []*ast.File
	Info  *types.Info

	path      string
	goVersion string
	bodies    bool
	annotated bool
	foreign   []*types.TypeName // the types of other packages that appended text names

	cgo         bool                  // it is loaded for a build with cgo
	needsC      map[types.Object]bool // the functions that have lost their bodies to that
	hasAssembly bool
	siblings    func() []*ast.File
	elsewhere   func() map[string][]*ast.File // the siblings, by the names that they declare
}

// With checks p afresh, with more declarations at the end of some of its files,
// which may name the foreign types. The files keep their order.
func (p *Package) With(appendix map[*ast.File]string, foreign []*types.TypeName) (*Package, error) {
	q := *p
	q.Files, q.foreign = slices.Clone(p.Files), slices.Concat(p.foreign, foreign)
	for i, f := range p.Files {
		if text, ok := appendix[f]; ok || p.cgo { // checking with cgo changes the syntax
			var problems diag.List
			if q.Files[i], problems = p.extend(f, text); problems != nil {
				return nil, problems
			}
		}
	}
	if problems := q.check(); problems != nil {
		return nil, problems
	}
	return &q, nil
}

// Import implements types.Importer.
func (p *Package) Import(path string) (*types.Package, error) {
	if imported := p.Imports[path]; imported != nil {
		return imported.Types, nil
	}
	return nil, fmt.Errorf("%s is not loaded", path)
}

// check fills in Types and Info.
func (p *Package) check() diag.List {
	var faults []types.Error
	cfg := &types.Config{
		Importer: p, Sizes: Sizes, GoVersion: p.goVersion, IgnoreFuncBodies: !p.bodies, FakeImportC: p.cgo,
		Error: func(err error) { faults = append(faults, err.(types.Error)) },
	}
	if p.Info = nil; p.bodies {
		p.Info = &types.Info{
			Types:        map[ast.Expr]types.TypeAndValue{},
			Instances:    map[*ast.Ident]types.Instance{},
			Defs:         map[*ast.Ident]types.Object{},
			Uses:         map[*ast.Ident]types.Object{},
			Implicits:    map[ast.Node]types.Object{},
			Selections:   map[*ast.SelectorExpr]*types.Selection{},
			Scopes:       map[ast.Node]*types.Scope{},
			FileVersions: map[*ast.File]string{},
		}
	}
	p.Types = types.NewPackage(p.path, "")
	for _, foreign := range p.foreign {
		outline.Declare(p.Types, foreign)
	}
	if p.cgo {
		p.standInForC()
	}
	_ = types.NewChecker(cfg, p.Fset, p.Types, p.Info).Files(p.Files) // its error is among the faults
	if p.cgo {
		faults = p.setCAside(faults)
	}
	if !p.bodies {
		p.Files = nil
	}
	return p.describe(faults)
}

// describe gives each fault one line. Those in appended text are left out if the
// user's own has any, since they are then echoes of those.
func (p *Package) describe(faults []types.Error) diag.List {
	var written, appended diag.List
	var last *diag.Problem
	for _, e := range faults {
		note := diag.Note{Pos: p.Fset.Position(e.Pos), Text: strings.Join(strings.Fields(e.Msg), " ")}
		if continued := strings.HasPrefix(e.Msg, "\t"); continued && last != nil {
			last.Chain = append(last.Chain, note)
			continue
		}
		list := &written
		if p.appended(e.Pos) {
			list = &appended
		}
		*list = append(*list, diag.Problem{Note: note})
		last = &(*list)[len(*list)-1]
	}
	if len(written) > 0 {
		return written
	}
	return appended
}

func wholeFile(path string) token.Position { return token.Position{Filename: path} }
