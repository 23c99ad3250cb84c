package outline

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/frontend/directive"
)

// Analyze outlines the annotated functions of a package. Its error is a
// diag.List, and comes with the functions that are sound, so that their
// kernels' problems can be reported in the same run.
func Analyze(p *Package) ([]*Func, error) {
	var funcs []*Func
	var problems diag.List
	for _, file := range p.Files {
		annotated, faults := directive.Scan(p.Fset, file)
		problems = append(problems, faults...)
		if len(annotated) == 0 {
			continue
		}
		text := newSource(p.Fset, file, p.Source(file))
		for _, a := range annotated {
			if a.Faulty {
				continue
			}
			f := &function{source: text, pkg: p, info: p.Info, annotated: a}
			if outlined := f.outline(file); len(f.problems) == 0 {
				funcs = append(funcs, outlined)
			}
			problems = append(problems, f.problems...)
		}
	}
	return funcs, problems.Err()
}

// A function is the outline of an annotated function, which all its instances share.
type function struct {
	*source
	*namer
	pkg       *Package
	info      *types.Info
	annotated *directive.Func
	decl      *ast.FuncDecl  // the annotated function or, with each, the loop around it
	instances [][]types.Type // the type arguments of each

	// exposed are the variables that may change without an assignment in plain
	// sight: those whose address is taken, and those that a func literal assigns.
	exposed map[*types.Var]bool

	kernels  []*kernel
	fusions  []*fusion
	problems diag.List
}

func (f *function) refuse(pos token.Pos, format string, args ...any) {
	f.problems.Add(f.fset.Position(pos), format, args...)
}

// outline is nil if it finds problems.
func (f *function) outline(file *ast.File) *Func {
	f.decl = f.annotated.Decl
	name, pos := qualified(f.decl, f.decl.Name.Name), f.decl.Name.Pos()
	defer diag.Attribute(diag.Subject(name, f.fset.Position(pos)))
	if f.annotated.Each {
		if fault := eachFault(f.source, f.annotated); fault != "" {
			f.refuse(f.annotated.Pos, "%s", fault)
			return nil
		}
		f.decl = findFunc(file, qualified(f.decl, eachName(f.decl)))
	}
	f.namer = newNamer(f.decl, f.info.Scopes[file])
	f.instances = f.instantiations(file)
	f.exposed = f.exposedVariables()
	if !f.findKernels() {
		f.refuse(f.annotated.Pos, "%s has no loop of its own to run on a device; write one, or add the option each if it handles one element", name)
	}
	if len(f.problems) > 0 {
		return nil
	}

	f.findFusions()
	f.findCollapsed()
	out := &Func{Name: name, Symbol: symbol(name), File: file, Pos: f.fset.Position(pos), function: f}
	for i, args := range f.instances {
		instance := &Instance{TypeArgs: args, Entry: fmt.Sprintf("gokernelEntry%d_%s", i, out.Symbol)}
		prefix := ascii(out.Symbol)
		if args != nil {
			prefix += fmt.Sprint("_types", i+1)
		}
		for _, k := range f.planned() {
			instance.Loops = append(instance.Loops, k.describe(prefix, args))
		}
		instance.Once = f.launchesOnce()
		out.Instances = append(out.Instances, instance)
	}
	out.probe, out.Foreign = renderProbe(out)
	out.Stub(make([]string, len(f.instances)), make([][]string, len(f.planned()))) // it may need types that the probe does not
	return out
}

func findFunc(file *ast.File, name string) *ast.FuncDecl {
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && qualified(decl, decl.Name.Name) == name {
			return decl
		}
	}
	return nil
}

// findKernels outlines the marked loops or, without any, the outermost ones. It reports whether there are any.
func (f *function) findKernels() (found bool) {
	marks := f.annotated.Marked
	if f.annotated.Each {
		marks = nil // they are in the element's function, and so inside the kernel
	}
	ast.PreorderStack(f.decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return len(marks) > 0
		case *ast.ForStmt, *ast.RangeStmt:
			loop := n.(ast.Stmt)
			d, marked := marks[loop]
			if len(marks) == 0 {
				d = f.annotated.Directive
			} else if !marked {
				return true
			}
			if k := f.newKernel(loop, stack, d); k != nil {
				k.findInnerLoops()
				f.kernels = append(f.kernels, k)
			}
			found = true
			return false
		}
		return true
	})
	return found
}
