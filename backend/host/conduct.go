package host

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/gokernel/gokernel/frontend/outline"
	"github.com/gokernel/gokernel/runtime/plan"
)

// declareConduct declares what GOKERNEL_CHECK knows of a function.
func (f *file) declareConduct(u *unit) (declarations []*jen.Statement) {
	conduct, planPath := u.Outline.Conduct.Conduct, reflect.TypeFor[plan.Conduct]().PkgPath()
	var variables []jen.Code
	for _, v := range u.Outline.Conduct.Variables {
		name, pointer := f.spellVariable(u, v)
		if pointer != nil {
			variables = append(variables, f.structLiteral(reflect.ValueOf(plan.Variable{Name: name, Pointer: pointer, Lent: v.Lent}), nil))
		} else if v.Lent {
			conduct.Obstacle = cmp.Or(conduct.Obstacle, fmt.Sprintf("it may write %s, which the stub cannot name", name))
		}
	}
	given := map[string]jen.Code{}
	for field, value := range reflect.ValueOf(conduct).Fields() {
		if names, _ := value.Interface().([]string); len(names) > 0 { // a line for each list is enough
			given[field.Name] = f.typeName(field.Type).ValuesFunc(func(g *jen.Group) {
				for _, name := range names {
					g.Lit(name)
				}
			})
		}
	}
	if variables != nil {
		lister, list := u.variable(f.pkg, "Variables"), jen.Index().Add(f.qualified(planPath, "Variable"))
		given["Variables"] = jen.Id(lister).Values()
		declarations = append(declarations, jen.Type().Id(lister).Struct(),
			jen.Func().Params(jen.Id(lister)).Id("List").Params().Add(list).Block(jen.Return(list.Clone().Custom(multiline, variables...))))
	}
	value := f.qualified(planPath, "Conduct").Add(f.structLiteral(reflect.ValueOf(conduct), given))
	return append(declarations, jen.Var().Id(u.Outline.ConductName()).Op("=").Add(value))
}

// spellVariable gives a variable's name for messages, and its address if every build that has the stub can name it.
func (f *file) spellVariable(u *unit, v outline.Variable) (name string, pointer jen.Code) {
	own := v.Pkg() == f.pkg.Types
	if name = v.Name(); !own {
		name = v.Pkg().Name() + "." + name
	}
	switch p := (planner{file: f, unit: u}); {
	case !p.isAlwaysBuilt(v.Var):
	case own:
		pointer = jen.Op("&").Id(v.Name())
	case v.Exported() && f.canImport(v.Pkg().Path()):
		pointer = jen.Op("&").Add(f.qualified(v.Pkg().Path(), v.Name()))
	}
	return name, pointer
}
