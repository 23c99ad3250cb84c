package load

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/device"
)

const libraryRoot = module + "/device"

// A library is the packages of the device library, by import path. They come
// from the tool itself, because vendoring would leave them out of the user's module.
type library map[string]*Package

func parseLibrary(sources *Sources) (library, error) {
	names, err := fs.Glob(device.Source, "*/*.go")
	if err != nil {
		return nil, err
	}
	l := library{}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		src, err := fs.ReadFile(device.Source, name)
		if err != nil {
			return nil, err
		}
		f, problems := sources.parse(path.Join(libraryRoot, name), Normalize(src))
		if problems != nil {
			return nil, fmt.Errorf("internal error: the device library does not parse: %s", problems.Error())
		}
		importPath := path.Join(libraryRoot, path.Dir(name))
		if l[importPath] == nil {
			l[importPath] = &Package{Sources: sources, path: importPath, bodies: true, Imports: map[string]*Package{}}
		}
		l[importPath].Files = append(l[importPath].Files, f)
	}
	return l, nil
}

// imports lists the standard packages that the library needs.
func (l library) imports() []string {
	var paths []string
	for _, p := range l {
		paths = append(paths, importPaths(p.Files...)...)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return l[path] != nil })
}

// check type-checks the library against the standard packages of g.
func (l library) check(g *graph) (launch, math *Package, err error) {
	if launch, err = l.resolve(g, libraryRoot+"/launch"); err != nil {
		return nil, nil, err
	}
	math, err = l.resolve(g, libraryRoot+"/math")
	return launch, math, err
}

func (l library) resolve(g *graph, path string) (*Package, error) {
	p := l[path]
	if p == nil {
		p, problems := g.extra(path)
		return p, problems.Err()
	}
	if p.Types != nil {
		return p, nil
	}
	for _, imported := range importPaths(p.Files...) {
		var err error
		if p.Imports[imported], err = l.resolve(g, imported); err != nil {
			return nil, err
		}
	}
	if problems := p.check(); problems != nil {
		return nil, fmt.Errorf("internal error: the device library does not type-check: %s", problems.Error())
	}
	return p, nil
}
