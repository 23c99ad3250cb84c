// Package generate runs the whole compiler, from package patterns to the files
// that belong beside the user's source. [Run] touches nothing on disk; its
// [Output] can be written or compared.
//
// This package is part of the compiler and is not offered for import.
package generate

import (
	"path/filepath"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/frontend"
	"github.com/gokernel/gokernel/frontend/load"
)

// An Output is the difference between the generated files on disk and what they should be.
type Output struct {
	// Warnings are about comments that look like directives, but have no effect.
	Warnings diag.List

	workDir string
	changes []change
}

// Run compiles the packages that the patterns match in workDir. If their source
// has problems, the error is a diag.List of them all, with paths relative to workDir.
func Run(workDir string, patterns ...string) (*Output, error) {
	workDir, err := filepath.Abs(workDir)
	if err != nil {
		return nil, err
	}
	program, err := load.Load(workDir, patterns...)
	if err != nil {
		return nil, err
	}
	c := &compiler{frontend: frontend.New(program), problems: program.Problems}
	out := &Output{Warnings: shorten(workDir, program.Warnings), workDir: workDir}
	for _, dir := range program.Dirs {
		files := fileSet{}
		for _, unit := range dir.Units {
			if err := c.unit(unit, files, len(dir.Units) == 1); err != nil {
				return nil, err
			}
		}
		changes, conflicts, err := compare(dir.Path, files)
		if err != nil {
			return nil, err
		}
		out.changes, c.problems = append(out.changes, changes...), append(c.problems, conflicts...)
	}
	if len(c.problems) > 0 {
		return nil, append(shorten(workDir, c.problems), out.Warnings...).Err()
	}
	return out, nil
}

// shorten makes the paths in problems relative, and returns it.
func shorten(workDir string, problems diag.List) diag.List {
	for i := range problems {
		p := &problems[i]
		p.Pos.Filename = relative(workDir, p.Pos.Filename)
		for j := range p.Chain {
			p.Chain[j].Pos.Filename = relative(workDir, p.Chain[j].Pos.Filename)
		}
	}
	return problems
}

// relative is the way from workDir to path, unless that is longer than path itself.
func relative(workDir, path string) string {
	if way, err := filepath.Rel(workDir, path); err == nil && len(way) < len(path) {
		return way
	}
	return path
}
