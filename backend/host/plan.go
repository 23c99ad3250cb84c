package host

import (
	"fmt"
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A planner writes the declarations that go with one function's stub.
type planner struct {
	*file
	unit         *unit
	declarations []*jen.Statement
	variables    map[string]string // those that stand for other packages', by linker symbol
}

// declarePlans declares a function's programs, and the plan of each instance.
func (f *file) declarePlans(u *unit) []*jen.Statement {
	p := &planner{file: f, unit: u, variables: map[string]string{}}
	ptx, openCL := p.embed("PTX", ".ptx"), p.embed("OpenCL", ".cl")
	planPath := reflect.TypeFor[plan.Func]().PkgPath()
	for i, instance := range u.Outline.Instances {
		described := plan.Func{Name: u.Outline.PlanName(), Once: instance.Once}
		var late []jen.Code
		for j := range u.Loops[i] {
			loop, assignments := p.loop(i, j)
			described.Loops, late = append(described.Loops, loop), append(late, assignments...)
		}
		given := map[string]jen.Code{"Version": f.qualified(planPath, "Version4"), "PTX": ptx, "OpenCL": openCL, "Unfit": u.unfit()}
		if late != nil {
			given["Linker"] = p.linker(i, late)
		}
		value := f.qualified(planPath, "Func").Add(f.structLiteral(reflect.ValueOf(described), given))
		p.declare(jen.Var().Id(u.plans[i]).Op("=").Add(value))
	}
	return p.declarations
}

func (p *planner) declare(s *jen.Statement) { p.declarations = append(p.declarations, s) }

func (p *planner) embed(role, extension string) jen.Code {
	name := p.unit.variable(p.pkg, role)
	p.declare(jen.Comment("//go:embed " + p.unit.KernelFile(extension)).Line().Var().Id(name).String())
	return jen.Id(name)
}

// loop is the plan of loop j in instance i, and the assignments that complete it later.
//
// Through an interface or a func value, a kernel may reach code of the package that the
// stub does not name. That may call the stub, so to name it here could be an initialisation cycle.
func (p *planner) loop(i, j int) (described plan.Loop, late []jen.Code) {
	loop, described := p.unit.Loops[i][j], p.unit.loopPlan(i, j)
	element := func(list string, n int) *jen.Statement {
		return jen.Id(p.unit.plans[i]).Dot("Loops").Index(jen.Lit(j)).Dot(list).Index(jen.Lit(n))
	}
	own, dispatches := p.pkg.Types.Path(), len(described.Types)+len(described.Funcs) > 0
	for n, v := range loop.Globals {
		pointer := p.pointerTo(v)
		if dispatches && v.Kind != ir.Copied && v.Package == own {
			late, pointer = append(late, element("Globals", n).Op("=").Add(pointer)), jen.Nil()
		}
		described.Globals = append(described.Globals, pointer)
	}
	for n, info := range loop.Funcs {
		switch value := p.funcValue(info); {
		case value == nil:
		case info.Package == own:
			late = append(late, element("Funcs", n).Dot("Value").Op("=").Add(value))
		default:
			described.Funcs[n].Value = value
		}
	}
	return described, late
}

// linker declares a plan.Func's Linker. Go's order of initialisation ignores methods that are called through an interface.
func (p *planner) linker(instance int, assignments []jen.Code) jen.Code {
	name := p.unit.variable(p.pkg, fmt.Sprint("Linker", instance+1))
	p.declare(jen.Type().Id(name).Struct())
	p.declare(jen.Func().Params(jen.Id(name)).Id("Link").Params().Block(assignments...))
	return jen.Id(name).Values()
}

func (f *file) qualified(path, name string) *jen.Statement {
	return jen.Id(f.importName(path)).Dot(name)
}
