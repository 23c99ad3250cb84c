package load

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"sync"

	"github.com/gokernel/gokernel/diag"
)

// Sources holds the files that have been parsed. It is safe for concurrent use.
type Sources struct {
	Fset *token.FileSet

	written sync.Map // from a path to the text that its author wrote
	parsed  sync.Map // from an *ast.File to its text, with whatever was appended
}

func newSources() *Sources { return &Sources{Fset: token.NewFileSet()} }

// Path is where f was read from, whatever its //line directives say.
func (s *Sources) Path(f *ast.File) string { return s.Fset.File(f.FileStart).Name() }

// Written is the normalized text of the file at path, or nil if none was parsed.
func (s *Sources) Written(path string) []byte { return lookup(&s.written, path) }

// Source is the text that f was parsed from.
func (s *Sources) Source(f *ast.File) []byte { return lookup(&s.parsed, f) }

func lookup(texts *sync.Map, key any) []byte {
	value, _ := texts.Load(key)
	text, _ := value.([]byte)
	return text
}

// appended reports whether pos lies beyond what the author of its file wrote.
func (s *Sources) appended(pos token.Pos) bool {
	f := s.Fset.File(pos)
	return f != nil && f.Offset(pos) > len(s.Written(f.Name()))
}

// extend parses f again, with more text at its end.
func (s *Sources) extend(f *ast.File, more string) (*ast.File, diag.List) {
	return s.parse(s.Path(f), slices.Concat(s.Source(f), []byte("\n"+more)))
}

func (s *Sources) parse(path string, src []byte) (*ast.File, diag.List) {
	f, err := parser.ParseFile(s.Fset, path, src, parser.ParseComments|parser.SkipObjectResolution)
	s.written.LoadOrStore(path, src)
	s.parsed.Store(f, src)
	var problems diag.List
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range faults {
			problems.Add(e.Pos, "%s", e.Msg)
		}
	}
	return f, problems
}

func importPaths(files ...*ast.File) []string {
	var paths []string
	for _, f := range files {
		for _, spec := range f.Imports {
			paths = append(paths, importPath(spec))
		}
	}
	return paths
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser reports a malformed one
	return path
}
