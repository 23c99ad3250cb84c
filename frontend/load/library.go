package load

import (
	"fmt"
	"io/fs"
	"maps"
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
	var names []string
	err := fs.WalkDir(device.Source, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	l := library{}
	for _, name := range names {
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

// check type-checks the library against the standard packages of g, and returns its packages by directory.
func (l library) check(g *graph) (map[string]*Package, error) {
	packages := map[string]*Package{}
	for _, path := range slices.Sorted(maps.Keys(l)) {
		p, err := l.resolve(g, path)
		if err != nil {
			return nil, err
		}
		packages[strings.TrimPrefix(path, libraryRoot+"/")] = p
	}
	return packages, nil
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
