package outline

import (
	"fmt"
	"slices"
	"strings"
)

const checkPath = runtimePath + "/check"

// ConductName names the package variable that holds the function's [plan.Conduct].
func (f *Func) ConductName() string {
	name := "gokernelConduct_" + f.Symbol
	for f.function.pkg.Types.Scope().Lookup(name) != nil {
		name += "_"
	}
	return name
}

// hidesFromCheck reports whether a parameter of this name would hide something that checkFirst names.
func (s *stubber) hidesFromCheck(name string) bool {
	return slices.Contains([]string{s.annotated.Decl.Name.Name, s.annotated.StubName(), s.out.ConductName()}, name)
}

// checkFirst is the start of a stub, by which GOKERNEL_CHECK takes the call over. It is given the stub's names for its receiver and parameters.
func (s *stubber) checkFirst(params []string) string {
	name := s.annotated.Decl.Name.Name
	if name == "_" || name == "init" && s.decl.Recv == nil { // nothing can call these
		return ""
	}
	plain := s.funcValue(name)
	if s.annotated.Each {
		plain = s.literal(nil)
	}
	args := slices.Insert(slices.Clone(params), s.decl.Recv.NumFields(), s.name("ctx"))
	return untagged(fmt.Sprintf("if %s.Wanted(%s) {\nreturn %[1]s.Wrap(%[3]s, %[4]s, &%[5]s)(%[6]s%[7]s)\n}\n",
		s.importName(checkPath, "gkcheck"), s.name("ctx"), s.funcValue(s.annotated.StubName()), plain,
		s.out.ConductName(), strings.Join(args, ", "), ellipsis(s.decl)))
}

// funcValue spells a sibling of the function as a value, with the same type arguments.
func (s *stubber) funcValue(name string) string {
	for _, field := range fields(s.decl.Recv) {
		return fmt.Sprintf("(%s).%s", s.splice(field.Type), name)
	}
	if params := s.typeParams(); params != nil {
		return fmt.Sprintf("%s[%s]", name, typeParamNames(params))
	}
	return name
}
