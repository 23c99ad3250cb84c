package host

import (
	"crypto/sha256"
	"fmt"
	"go/build/constraint"
	"path/filepath"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/gokernel/gokernel/frontend/outline"
)

// A fitness is a constant by which a build knows whether a function's kernels were compiled from the
// declarations that it has. Two small files declare it, with opposite constraints.
type fitness struct {
	has, fits constraint.Expr // the builds that have the function, and those that its kernels are for
	test      bool
	reason    string
}

// fitnessOf is nil if the kernels are for all builds.
func fitnessOf(pkg *outline.Package, f *Func) *fitness {
	if f.Builds.Condition == nil {
		return nil
	}
	name := filepath.Base(pkg.Fset.File(f.Outline.File.Pos()).Name())
	return &fitness{
		has: outline.Condition(name, f.Outline.File), fits: f.Builds.Condition, test: strings.HasSuffix(name, "_test.go"),
		reason: fmt.Sprintf("its kernels are for builds with %s, and this build has another %s; give each build its own copy of the annotated function",
			f.Builds.Condition, strings.Join(f.Builds.Names, " or ")),
	}
}

func (f *fitness) digest() string {
	sum := sha256.Sum256(fmt.Append(nil, f.has, f.test, f.reason))
	return fmt.Sprintf("%x", sum[:6])
}

func (f *fitness) constant() string { return "gokernelUnfit_" + f.digest() }

// addFiles declares the constant for every build that has the function.
func (f *fitness) addFiles(pkg *outline.Package, texts map[string][]byte) {
	suffix := f.digest() + ".go"
	if f.test {
		suffix = f.digest() + "_test.go"
	}
	declare := func(condition constraint.Expr, reason string) []byte {
		return fmt.Appendf(nil, "%s//go:build %s\n\npackage %s\n\nconst %s = %q\n", header, outline.All(f.has, condition), pkg.Types.Name(), f.constant(), reason)
	}
	texts["gokernel_gen-fit-"+suffix] = declare(f.fits, "")
	texts["gokernel_gen-unfit-"+suffix] = declare(outline.Not(f.fits), f.reason)
}

// unfit is the plan.Func.Unfit of u, or nil.
func (u *unit) unfit() jen.Code {
	if u.fitness == nil {
		return nil
	}
	return jen.Id(u.fitness.constant())
}
