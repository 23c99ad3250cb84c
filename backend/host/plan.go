package host

import (
	"fmt"
	"go/token"
	"reflect"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// declarePlans declares a function's programs, and the plan of each instance.
func (f *file) declarePlans(u *unit) []*jen.Statement {
	var declarations []*jen.Statement
	embed := func(role, extension string) jen.Code {
		name := u.variable(f.pkg, role)
		directive := fmt.Sprintf("//go:embed gokernel_gen/%s.%s", u.Outline.Name, extension)
		declarations = append(declarations, jen.Comment(directive).Line().Var().Id(name).String())
		return jen.Id(name)
	}
	ptx, openCL := embed("PTX", "ptx"), embed("OpenCL", "cl")

	linked := map[string]string{} // local names by linker symbol
	global := func(v *ir.Var) jen.Code {
		switch {
		case v.Package == f.pkg.Types.Path():
			return jen.Op("&").Id(v.Name)
		case token.IsExported(v.Name) && outline.CanImport(f.pkg.Types.Path(), v.Package):
			return jen.Op("&").Add(f.qualified(v.Package, v.Name))
		}
		symbol := linkerSymbol(v)
		if linked[symbol] == "" {
			linked[symbol] = u.variable(f.pkg, fmt.Sprint("Linked", len(linked)+1))
			f.use(outline.Import{Name: "_", Path: "unsafe"})
			// Of two declarations the linker keeps the larger, which must be the real one, with its pointers.
			directive := fmt.Sprintf("//go:linkname %s %s", linked[symbol], symbol)
			declarations = append(declarations, jen.Comment(directive).Line().Var().Id(linked[symbol]).Byte())
		}
		return jen.Op("&").Id(linked[symbol])
	}

	planPath := reflect.TypeFor[plan.Func]().PkgPath()
	for i, instance := range u.Outline.Instances {
		p := plan.Func{Name: u.Outline.PlanName(), HostReads: instance.HostReads, HostWrites: instance.HostWrites}
		for j, loop := range u.Loops[i] {
			p.Loops = append(p.Loops, u.loopPlan(i, j))
			for _, v := range loop.Globals {
				p.Loops[j].Globals = append(p.Loops[j].Globals, global(v))
			}
		}
		given := map[string]jen.Code{"Version": f.qualified(planPath, "Version1"), "PTX": ptx, "OpenCL": openCL}
		value := f.qualified(planPath, "Func").Add(f.structLiteral(reflect.ValueOf(p), given))
		declarations = append(declarations, jen.Var().Id(u.plans[i]).Op("=").Add(value))
	}
	return declarations
}

func (f *file) qualified(path, name string) *jen.Statement {
	return jen.Id(f.importName(path)).Dot(name)
}

// linkerSymbol is a variable's name in object files, where the last element of a path has no dots.
func linkerSymbol(v *ir.Var) string {
	last := strings.LastIndex(v.Package, "/") + 1
	return v.Package[:last] + strings.ReplaceAll(v.Package[last:], ".", "%2e") + "." + v.Name
}
