package load

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/frontend/outline"
)

// A graph is the go command's account of some packages and their imports, on one platform.
type graph struct {
	*Sources
	platform platform
	roots    []*node
	standard map[string]bool // by import path
	nodes    map[*packages.Package]*node
}

// A node is a package that is checked when it is first needed.
type node struct {
	*packages.Package

	// checked gives the package or, if it or an import of it has problems, those.
	checked func() (*Package, diag.List)
}

// list asks the go command for the requests' packages, for context, which stubs take,
// and for the extra standard packages.
func list(workDir string, sources *Sources, requests []request, extra []string) (*graph, error) {
	const mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule | packages.NeedForTest
	cfg := requests[0].platform.config(workDir, mode)
	cfg.Tests = slices.ContainsFunc(requests, request.isTest)
	patterns := append([]string{"context"}, extra...)
	for _, r := range requests {
		patterns = append(patterns, r.dir.Path)
	}
	roots, err := packages.Load(cfg, slices.Compact(patterns)...)
	if err != nil {
		return nil, goCommandError(err)
	}
	g := &graph{Sources: sources, platform: requests[0].platform, nodes: map[*packages.Package]*node{}, standard: map[string]bool{}}
	for meta := range packages.Postorder(roots) {
		g.nodes[meta] = &node{meta, sync.OnceValues(func() (*Package, diag.List) { return g.load(meta) })}
		g.standard[meta.PkgPath] = meta.Module == nil
	}
	// A file is compiled without its package's tests if it can be, so that they cannot change its kernels.
	slices.SortStableFunc(roots, func(a, b *packages.Package) int { return cmp.Compare(a.ForTest, b.ForTest) })
	for _, meta := range roots {
		g.roots = append(g.roots, g.nodes[meta])
	}
	return g, nil
}

// home is the package of a requested file, or nil.
func (g *graph) home(r request) *node {
	return g.root(func(n *node) bool { return slices.Contains(n.GoFiles, r.path) })
}

// extra gives one of the standard packages that were asked for by name.
func (g *graph) extra(path string) (_ *Package, problems diag.List) {
	if n := g.root(func(n *node) bool { return n.ID == path }); n != nil {
		return n.checked()
	}
	problems.Add(wholeFile(path), "the go command does not list this package; see whether 'go list std' works, and reinstall Go if not")
	return nil, problems
}

func (g *graph) root(wanted func(*node) bool) *node {
	if i := slices.IndexFunc(g.roots, wanted); i >= 0 {
		return g.roots[i]
	}
	return nil
}

// load parses and checks a package, after the imports that its own files name.
// It disregards the go command's complaints about the package, since they may be about generated files.
func (g *graph) load(meta *packages.Package) (*Package, diag.List) {
	defer diag.Attribute("package " + meta.PkgPath)
	if meta.PkgPath == "unsafe" {
		return &Package{Sources: g.Sources, Types: types.Unsafe}, nil
	}
	p := &Package{Sources: g.Sources, path: meta.PkgPath, bodies: runsOnDevice(meta.PkgPath, g.standard[meta.PkgPath]), Imports: map[string]*Package{}}
	p.hasAssembly, p.siblings = hasAssembly(meta), sync.OnceValue(p.readSiblings)
	p.elsewhere = sync.OnceValue(p.indexSiblings)
	p.cgo = g.platform.cgo && (!g.standard[meta.PkgPath] || !p.bodies) // which the parts of Go that kernels run do not use
	if meta.Module != nil {
		if p.Module = meta.Module.Path; meta.Module.GoVersion != "" {
			p.goVersion = "go" + meta.Module.GoVersion
		}
	}
	var problems diag.List
	for _, path := range g.files(meta) {
		problems = append(problems, p.add(path)...)
	}
	if len(problems) == 0 && p.annotated {
		problems = g.admitStubs(p)
	}
	if len(problems) == 0 {
		problems = g.loadImports(p, meta)
	}
	if len(problems) == 0 {
		problems = p.explain(p.check())
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return p, nil
}

// add parses the file at path, with its stubs declared, unless gokernel wrote it.
func (p *Package) add(path string) (problems diag.List) {
	src, err := readSource(path)
	if err != nil {
		problems.Add(wholeFile(path), "%v", err)
		return problems
	}
	if Generated(path, src) {
		return nil
	}
	f, problems := p.parse(path, src)
	if _, annotated := firstDirective(path, src); annotated && len(problems) == 0 {
		p.annotated, p.bodies = true, true
		if problems = p.refuseAnnotatedC(f); problems == nil {
			f, problems = p.extend(f, outline.Signatures(p.Fset, f, src))
		}
	}
	p.Files = append(p.Files, f)
	return problems
}

// admitStubs readies a package for checking with the declarations of its stubs.
func (g *graph) admitStubs(p *Package) diag.List {
	context, problems := g.extra("context")
	if len(problems) > 0 {
		return problems
	}
	p.Imports["context"] = context
	p.foreign = []*types.TypeName{context.Types.Scope().Lookup("Context").(*types.TypeName)}
	return outline.Clashes(p.Fset, p.Files)
}

func (g *graph) loadImports(p *Package, meta *packages.Package) (problems diag.List) {
	var specs []*ast.ImportSpec
	for _, f := range p.Files {
		specs = append(specs, f.Imports...)
	}
	for _, spec := range specs {
		if dep := meta.Imports[importPath(spec)]; dep != nil {
			go func() {
				defer func() { _ = recover() }()
				_, _ = g.nodes[dep].checked() // the loop below collects the results, or the panic
			}()
		}
	}
	for _, spec := range specs {
		path := importPath(spec)
		if _, done := p.Imports[path]; done || path == "C" {
			continue
		}
		switch dep := g.imported(meta, path); {
		case dep == nil:
			problems.Add(p.Fset.Position(spec.Path.Pos()), "cannot import %s: %s", path, complaint(meta, "it is part of an import cycle; move what the packages share into another"))
		case len(dep.GoFiles) == 0 && path != "unsafe":
			problems.Add(p.Fset.Position(spec.Path.Pos()), "cannot import %s: %s", path, complaint(dep, "it has no Go files; check the path, and run go mod tidy"))
		default:
			imported, inherited := g.nodes[dep].checked()
			p.Imports[path], problems = imported, append(problems, inherited...)
		}
	}
	problems, _ = problems.Err().(diag.List) // drops what came by several routes
	return problems
}
