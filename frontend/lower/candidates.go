package lower

import (
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// candidates are the types and funcs whose code is in the annotated package or its imports.
type candidates struct {
	types []candidateType
	known typeutil.Map
	funcs []*ssa.Function
}

type candidateType struct {
	typ  types.Type
	rank rank
}

// A rank says how likely a type is to turn up in an interface that says little of what it holds.
type rank int

const (
	usual    rank = iota // predeclared, the package's own, or an error of package errors or fmt
	imported             // declared outside the standard library, or exported by a standard package that the program imports
	remote
)

// suits reports whether the host may put c in a word of type static, and op may then need it.
func (c candidateType) suits(static types.Type, op perType) bool {
	if !satisfies(c.typ, static) || !satisfies(c.typ, op.over) {
		return false
	}
	asked := []types.Type{static, op.over}
	if op.about != nil && types.IsInterface(op.about) && satisfies(c.typ, op.about) {
		asked = append(asked, op.about)
	}
	return slices.ContainsFunc(asked, func(t types.Type) bool {
		switch iface := t.Underlying().(*types.Interface); {
		case iface.Empty():
			return c.rank == usual
		case iface.NumMethods() == 1 && slices.Contains([]string{"Error", "String", "Unwrap"}, iface.Method(0).Name()):
			return c.rank <= imported
		}
		return true
	})
}

func findCandidates(cfg Config) *candidates {
	c := &candidates{}
	for _, basic := range types.Typ {
		if is(basic, types.IsConstType) && !is(basic, types.IsUntyped) {
			c.addType(basic, usual)
		}
	}
	// Any package may have made these errors. The library's stand for the host's of the same names.
	format := cfg.Library["std/fmt"].Pkg
	for _, pkg := range append(slices.Clone(format.Imports()), format) {
		for _, t := range declaredTypes(pkg) {
			if (pkg == format || pkg.Path() == "errors") && satisfies(types.NewPointer(t), errorType) {
				c.addNamed(t, usual)
			}
		}
	}

	packages, named := importsOf(cfg)
	for _, pkg := range packages {
		own, standard := pkg == cfg.Own, cfg.Standard(pkg.Pkg.Path())
		for _, t := range declaredTypes(pkg.Pkg) {
			switch {
			case own:
				c.addNamed(t, usual)
			case !standard || named[pkg] && t.Obj().Exported():
				c.addNamed(t, imported)
			default:
				c.addNamed(t, remote)
			}
		}
		if own || !standard {
			c.addMentioned(pkg, either(own, usual, imported))
			c.funcs = append(c.funcs, funcsTakenIn(pkg)...)
		}
		if own || slices.Contains(cfg.Own.Pkg.Imports(), pkg.Pkg) {
			for _, name := range slices.Sorted(maps.Keys(pkg.Members)) {
				if fn := pkg.Func(name); fn != nil && fn.Pos().IsValid() && (own || token.IsExported(name)) {
					c.funcs = append(c.funcs, fn)
				}
			}
		}
	}
	return c
}

// importsOf lists the annotated package and those that it imports through packages
// with bodies. It also tells which of them are named outside the standard library.
func importsOf(cfg Config) (packages []*ssa.Package, named map[*ssa.Package]bool) {
	packages, named = []*ssa.Package{cfg.Own}, map[*ssa.Package]bool{}
	for i := 0; i < len(packages); i++ {
		importer := packages[i].Pkg
		for _, p := range importer.Imports() {
			pkg := cfg.Own.Prog.Package(p)
			if pkg == nil || !cfg.HasBodies(p) {
				continue
			}
			named[pkg] = named[pkg] || !cfg.Standard(importer.Path())
			if !slices.Contains(packages, pkg) {
				packages = append(packages, pkg)
			}
		}
	}
	return packages, named
}

// declaredTypes are the package-level types that are not generic.
func declaredTypes(pkg *types.Package) (declared []*types.Named) {
	for _, name := range pkg.Scope().Names() {
		obj, _ := pkg.Scope().Lookup(name).(*types.TypeName)
		if obj == nil {
			continue
		}
		if t, ok := obj.Type().(*types.Named); ok && t.Obj().Pkg() == pkg && t.TypeParams() == nil {
			declared = append(declared, t)
		}
	}
	return declared
}

func (c *candidates) addNamed(t *types.Named, r rank) {
	if !types.IsInterface(t) && !isLocal(t) { // the host finds types by name, and local ones may share theirs
		c.addType(t, r)
		c.addType(types.NewPointer(t), r)
	}
}

func (c *candidates) addType(t types.Type, r rank) {
	if c.known.Set(t, true) == nil {
		c.types = append(c.types, candidateType{t, r})
	}
}

// addMentioned adds the generic instances that a package uses, and the other types that it converts to interfaces.
func (c *candidates) addMentioned(pkg *ssa.Package, r rank) {
	eachInstruction(pkg, func(instr ssa.Instruction) {
		v, ok := instr.(ssa.Value)
		conversion, converts := instr.(*ssa.MakeInterface)
		if converts {
			v = conversion.X
		} else if !ok {
			return
		}
		if named, ok := pointee(v.Type()).(*types.Named); ok && named.TypeArgs() != nil {
			c.addNamed(named, r)
		} else if !ok && converts {
			c.addType(types.Default(v.Type()), r)
		}
	})
}

// funcsTakenIn lists the functions and literals that a package uses as values.
func funcsTakenIn(pkg *ssa.Package) (taken []*ssa.Function) {
	eachInstruction(pkg, func(instr ssa.Instruction) {
		operands := instr.Operands(nil)
		if _, calls := instr.(ssa.CallInstruction); calls {
			operands = operands[1:]
		}
		for _, operand := range operands {
			if fn, ok := (*operand).(*ssa.Function); ok {
				taken = append(taken, fn)
			}
		}
	})
	return taken
}

// eachInstruction visits the code of a package, with the instances of generic functions that it uses in place of those.
func eachInstruction(pkg *ssa.Package, visit func(ssa.Instruction)) {
	pkg.Build()
	seen := map[*ssa.Function]bool{}
	var scan func(*ssa.Function)
	scan = func(fn *ssa.Function) {
		if seen[fn] || fn.TypeParams().Len() > len(fn.TypeArgs()) {
			return
		}
		seen[fn] = true
		for _, b := range fn.Blocks {
			for _, instr := range b.Instrs {
				visit(instr)
				for _, operand := range instr.Operands(nil) {
					if used, ok := (*operand).(*ssa.Function); ok && (used.Parent() != nil || len(used.TypeArgs()) > 0) {
						scan(used)
					}
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pkg.Members)) {
		if fn := pkg.Func(name); fn != nil {
			scan(fn)
		}
	}
	for _, t := range declaredTypes(pkg.Pkg) {
		for method := range t.Methods() {
			scan(pkg.Prog.FuncValue(method))
		}
	}
}
