package tests

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var chosen = flag.String("programs", "", "build only the programs whose GROUP/NAME matches this regular expression")

// A program is a file of testdata.
type program struct {
	name   string // GROUP/NAME, which is also its directory in a module
	source string
}

func (p program) marked(comment string) bool {
	return regexp.MustCompile(`(?m)// ` + comment + `(:.*)?$`).MatchString(p.source)
}

func (p program) file() string { return filepath.Join(p.name, filepath.Base(p.name)+".go") }

// programs lists those that are to be refused, or those that are to run.
func programs(t *testing.T, refused bool) []program {
	t.Helper()
	paths, err := filepath.Glob("testdata/*/*.go")
	check(t, err)
	filter, err := regexp.Compile(*chosen)
	check(t, err)
	var list []program
	for _, path := range paths {
		source, err := os.ReadFile(path)
		check(t, err)
		p := program{strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), ".go"), string(source)}
		if p.name != "same/same" && filter.MatchString(p.name) && p.marked("refuse") == refused && (!testing.Short() || !p.marked("large")) {
			list = append(list, p)
		}
	}
	if len(list) == 0 {
		t.Skipf("no program of this kind matches %q", *chosen)
	}
	return list
}

// A module is a directory outside the checkout that requires it.
type module string

func newModule(t *testing.T, list []program) module {
	t.Helper()
	checkout, err := filepath.Abs("..")
	check(t, err)
	read := func(path string) string {
		text, err := os.ReadFile(path)
		check(t, err)
		return string(text)
	}
	const path = "github.com/gokernel/gokernel"
	m := module(t.TempDir())
	m.write(t, "go.mod", strings.Replace(read("../go.mod"), "module "+path, "module programs", 1)+
		fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", path, checkout))
	m.write(t, "go.sum", read("../go.sum"))
	m.write(t, "same/same.go", read("testdata/same/same.go"))
	for _, p := range list {
		m.write(t, p.file(), p.source)
	}
	return m
}

func (m module) path(name string) string { return filepath.Join(string(m), name) }

func (m module) write(t *testing.T, name, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	check(t, os.WriteFile(m.path(name), []byte(text), 0o644))
}

// run runs a command in the module. Its output goes to this process's, where a simulator's reports are looked for.
func (m module) run(t *testing.T, env []string, command ...string) {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = string(m), append(append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off"), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, output)
	}
	if text := strings.TrimSuffix(string(output), "PASS\n"); text != "" {
		fmt.Print(text)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
