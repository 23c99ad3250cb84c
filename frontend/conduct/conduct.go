// Package conduct finds out what GOKERNEL_CHECK must know of an annotated
// function: whether it can run twice, what it names, and how exact it is.
//
// It reads the syntax of all that the function may call, host code included, and
// errs toward checking less. The standard library is judged by package instead.
//
// This package is part of the compiler and is not offered for import.
package conduct

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gokernel/gokernel/frontend/load"
	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/runtime/plan"
)

// Survey describes a function of the unit.
func Survey(u *load.Unit, f *outline.Func) outline.Conduct {
	known, decl := f.OwnConduct()
	s := newSurvey(newProgram(u), known)
	s.root = decl
	s.note(&s.Packages, runtimePath(u.Types))
	for field := range u.Info.Defs[decl.Name].Type().(*types.Signature).Params().Variables() {
		s.expectFuncs(field.Type())
	}
	s.follow(u.Info.Defs[decl.Name].(*types.Func))
	if s.appends && s.readsCapacity {
		s.unspecified("it reads capacities, and append may choose others")
	}
	if s.Obstacle != "" { // only what is needed to find changes in kept values
		s.Types, s.Funcs = nil, nil
	}

	out := outline.Conduct{Conduct: s.Conduct}
	for _, v := range slices.SortedFunc(maps.Keys(s.lent), func(a, b *types.Var) int { return cmp.Compare(fullName(a), fullName(b)) }) {
		out.Variables = append(out.Variables, outline.Variable{Var: v, Lent: s.lent[v]})
	}
	return out
}

// A survey gathers the conduct of the functions that it has followed.
type survey struct {
	*program
	plan.Conduct
	root *ast.FuncDecl

	followed map[*types.Func]bool
	invoked  map[string]bool     // the names of methods that are called through interfaces
	expected map[string]bool     // the types of func values that may come from the caller
	lent     map[*types.Var]bool // has each package variable that is named

	appends, readsCapacity, hasLocked bool
}

func newSurvey(p *program, known plan.Conduct) *survey {
	return &survey{program: p, Conduct: known, followed: map[*types.Func]bool{},
		invoked: map[string]bool{}, expected: map[string]bool{}, lent: map[*types.Var]bool{}}
}

// note adds a name to an ordered set.
func (s *survey) note(set *[]string, name string) {
	if i, found := slices.BinarySearch(*set, name); !found {
		*set = slices.Insert(*set, i, name)
	}
}

// obstruct gives a reason why the function must not run twice. The first one stays.
func (s *survey) obstruct(pos token.Pos, what string) {
	p := s.Fset.Position(pos)
	s.Obstacle = cmp.Or(s.Obstacle, fmt.Sprintf("%s:%d %s, which may not be safe to do twice", filepath.Base(p.Filename), p.Line, what))
}

func (s *survey) unspecified(reason string) { s.Unspecified = cmp.Or(s.Unspecified, reason) }

// runtimePath is a package's path as reflection has it.
func runtimePath(pkg *types.Package) string {
	if pkg.Name() == "main" {
		return "main"
	}
	return pkg.Path()
}

func fullName(obj types.Object) string { return runtimePath(obj.Pkg()) + "." + obj.Name() }
