package frontend

import (
	"fmt"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/diag"
	"github.com/gokernel/gokernel/frontend/basis"
	"github.com/gokernel/gokernel/frontend/directive"
	"github.com/gokernel/gokernel/frontend/limit"
	"github.com/gokernel/gokernel/frontend/load"
	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/ir"
)

// refuseLargeText holds a unit to the limits that must be known before its functions are taken apart.
func refuseLargeText(u *load.Unit) (problems diag.List) {
	for _, file := range u.Files {
		annotated, _ := directive.Scan(u.Fset, file)
		for _, f := range annotated {
			if _, excess := limit.Function(f.Decl, u.Info); excess != nil {
				problems.Add(u.Fset.Position(excess.Pos), "%s is too large: it has %s", f.Decl.Name.Name, excess.What)
			}
		}
	}
	if excess := limit.Generics(u.Package); excess != nil {
		problems.Add(u.Fset.Position(excess.Pos), "this package is too large: it has %s", excess.What)
	}
	return problems
}

func hasTooManyLoops(f *outline.Func, problems *diag.List) bool {
	loops := 0
	for _, instance := range f.Instances {
		for _, l := range instance.Loops {
			if !l.Fused {
				loops++
			}
		}
	}
	if loops > limit.Loops {
		problems.Add(f.Pos, "%s is too large: it has more than %d kernel loops, counted for each entry of types=, which is the limit; split it", f.Name, limit.Loops)
	}
	return loops > limit.Loops
}

// admission is the lower.Config.Obstacle for a loop of f. It notes the functions that it admits.
func (p *Probed) admission(f *outline.Func) func(*ssa.Function) ir.Reason {
	total := 0
	return func(fn *ssa.Function) ir.Reason {
		pkg := p.finder.PackageOf(fn)
		if pkg == nil {
			p.translated[f] = append(p.translated[f], fn)
			return ""
		}
		nodes, excess := limit.Function(fn.Syntax(), pkg.Info)
		if excess != nil {
			return ir.Reason("it has " + excess.What)
		}
		if total += nodes; total > limit.KernelNodes {
			return ir.Reason(fmt.Sprintf("it reaches functions of more than %d syntax nodes in all, which is the limit; split the loop", limit.KernelNodes))
		}
		for t := range basis.Layouts(fn) {
			if why := layoutObstacle(t); why != "" {
				return why
			}
		}
		p.translated[f] = append(p.translated[f], fn)
		return ""
	}
}

func layoutObstacle(t types.Type) ir.Reason {
	fields, name := 0, func() string { return types.TypeString(t, (*types.Package).Name) }
	for part := range basis.Parts(t) {
		if load.IsUnknownC(part) {
			return ir.Reason(fmt.Sprintf("it uses %s, whose layout only a C compiler knows; copy what the loop needs into Go types", name()))
		}
		if s, ok := part.Underlying().(*types.Struct); ok && part == types.Unalias(part) {
			fields += s.NumFields()
		}
		if fields > limit.Fields {
			return ir.Reason(fmt.Sprintf("it uses %s, which has more than %d fields in all, and that is the limit; use arrays or pointers", name(), limit.Fields))
		}
	}
	return ""
}
