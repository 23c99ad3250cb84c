package generate

import (
	"bytes"
	"go/token"
	"strings"

	"golang.org/x/mod/module"

	"github.com/gokernel/gokernel/diag"
)

// A fileSet holds the generated files of one directory. It is keyed by name in
// lower case, because they have to be distinct on file systems that disregard case.
type fileSet map[string]file

type file struct {
	name   string // with slashes, relative to the directory
	text   []byte
	origin token.Position // a function that it is for
}

func (s fileSet) find(name string) (file, bool) {
	f, ok := s[strings.ToLower(name)]
	return f, ok
}

// add refuses a name that is taken or cannot be embedded. Two functions of one
// name, for different builds, may share a file if their text is the same.
func (s fileSet) add(name string, text []byte, origin token.Position) (problems diag.List) {
	other, taken := s.find(name)
	switch {
	case module.CheckFilePath(name) != nil:
		problems.Add(origin, "Go cannot embed a file named %s, since not every system allows that name; rename the function", name)
	case !taken:
		s[strings.ToLower(name)] = file{name, text, origin}
	case other.name != name:
		problems.Add(origin, "%s and %s would be one file where case is disregarded; rename one of the functions or their files", name, other.name)
	case !bytes.Equal(other.text, text):
		problems.Add(origin, "%s is also needed, with other contents, for another build of this directory; rename one of the functions", name)
	}
	if taken && len(problems) > 0 {
		problems[0].Chain = []diag.Note{{Pos: other.origin, Text: "the other function"}}
	}
	return problems
}
