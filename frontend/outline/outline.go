// Package outline finds the kernel loops of annotated functions in the typed
// syntax tree, and takes each apart: its counters, its accumulations, its body.
//
// One outline has two renderings, both made by splicing the user's own text.
// The probe is a copy of the function, appended to its file, that holds func
// literals for one iteration of each loop; kernels are compiled from those. The
// stub is the copy that users call, in which each loop is offered to the
// runtime, with a literal for the CPU, before it is run as written.
//
// The steps are [Signatures], [Clashes], a type check, [Analyze], and a second
// type check with each [Func.Probe] appended.
//
// This package is part of the compiler and is not offered for import.
package outline

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gokernel/gokernel/ir"
)

// A Package is a type-checked package whose files end with their [Signatures].
type Package struct {
	Fset   *token.FileSet
	Files  []*ast.File
	Source func(*ast.File) []byte // the text that was parsed, signatures included
	Types  *types.Package
	Info   *types.Info // with Types, Defs, Uses, Selections and Scopes

	// Imported, if it is set, gives the text of a dependency outside the standard library, or nil.
	Imported func(*types.Package) ([]*ast.File, *types.Info)
}

// A Func is an annotated function.
type Func struct {
	Name      string // F or Type.Method
	Symbol    string // Name as an identifier, different for every function of the package
	File      *ast.File
	Pos       token.Position
	Instances []*Instance // one, unless the function is generic
	Conduct   Conduct     // left for package conduct to find

	// Foreign are the types of other packages that the probe names, each of which needs a [Declare].
	Foreign []*types.TypeName

	function *function
	probe    string
}

// Probe is the text to append to f.File.
func (f *Func) Probe() string { return f.probe }

// An Instance is a function with the type arguments of one entry of its types= option.
type Instance struct {
	TypeArgs []types.Type

	// Entry names a package-level function of the probe, without parameters,
	// that does nothing but call the probe's function with these type arguments.
	// The loops' literals are nested in that callee, at any depth.
	Entry string

	Loops []*Loop

	Once bool // as in plan.Func
}

// A Loop is a kernel loop, or a nest collapsed into one. Its fields are those of [ir.Loop].
type Loop struct {
	Name       string
	Pos        token.Position
	Axes       []ir.Axis
	Exact      bool
	Exposed    bool
	Speculated []ir.Span
	Header     []ir.Span
	Stranded   []ir.Span
	Inner      []ir.Span
	InOrder    string

	Reduce, Unchecked, FastMath bool

	Fused bool // it stands for several of the loops before it, or for one and its inner loops, which can run without it

	Replaces int  // as in plan.Loop
	Plain    bool // likewise

	literals literalNames
	order    Order // without its literals
}

// literalNames are the variables to which the probe assigns a loop's literals.
type literalNames struct{ iterate, seed, combine string }

// Literals finds the loop's func literals in its file, parsed with the probe
// appended. Without accumulations, seed and combine are nil; with them, the
// first parameter of each points to the partial result.
func (l *Loop) Literals(probed *ast.File) (iterate, seed, combine *ast.FuncLit) {
	found := namedLiterals(probed)
	return found[l.literals.iterate], found[l.literals.seed], found[l.literals.combine]
}

// namedLiterals finds the func literals in a file by the variables that they are assigned to.
func namedLiterals(probed *ast.File) map[string]*ast.FuncLit {
	found := map[string]*ast.FuncLit{}
	for n := range ast.Preorder(probed) {
		if assign, ok := n.(*ast.AssignStmt); ok {
			name, named := assign.Lhs[0].(*ast.Ident)
			if literal, ok := assign.Rhs[0].(*ast.FuncLit); ok && named {
				found[name.Name] = literal
			}
		}
	}
	return found
}

// Declare gives pkg, which has yet to be checked, an alias for a type of
// another package. Appended text cannot import, so it names such types by these
// aliases: signatures need context.Context, and probes their [Func.Foreign].
func Declare(pkg *types.Package, foreign *types.TypeName) {
	pkg.Scope().Insert(types.NewTypeName(token.NoPos, pkg, alias(foreign.Pkg().Path(), foreign.Name()), foreign.Type()))
}
