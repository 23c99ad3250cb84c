package outline

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/frontend/directive"
)

// A function with the option each handles one element. Signatures writes the
// loop around it as a function of its own, which is then outlined like any other.

func eachName(decl *ast.FuncDecl) string { return "gokernelEach_" + decl.Name.Name }

// eachFault says what keeps a function from handling one element, if anything does.
func eachFault(s *source, f *directive.Func) string {
	spellings := func(list *ast.FieldList) (each []string) {
		for _, field := range fields(list) {
			each = append(each, slices.Repeat([]string{s.spelling(field.Type)}, max(1, len(field.Names)))...)
		}
		return each
	}
	params, results := spellings(f.Decl.Type.Params), spellings(f.Decl.Type.Results)
	switch {
	case hasBlankTypeParam(f.Decl):
		return fmt.Sprintf(blankTypeParam, f.Decl.Name.Name)
	case f.Reduce && (len(results) != 1 || !slices.Equal(params, []string{results[0], results[0]})):
		return "under reduce, each needs a function that combines two values; write it as func(a, b T) T, with one spelling of T"
	case len(results) != 1 && !eachFails(f.Decl) || len(params) == 0 || strings.HasPrefix(params[0], "..."):
		return "under parallel, each needs a function from an element to one result; write it as func(v T, extra...) U, or with the results (U, error)"
	}
	return ""
}

func hasBlankTypeParam(decl *ast.FuncDecl) bool {
	return slices.ContainsFunc(fields(decl.Type.TypeParams), func(field *ast.Field) bool {
		return slices.ContainsFunc(field.Names, func(name *ast.Ident) bool { return name.Name == "_" })
	})
}

// eachFails reports whether a function has an error besides its result. The first that is not nil ends its loop.
func eachFails(decl *ast.FuncDecl) bool {
	return decl.Type.Results.NumFields() == 2 && endsWithError(decl)
}

// eachTypes turns the types of a function's parameters and results into those of its loop.
func eachTypes(f *directive.Func, params, results []string) ([]string, []string) {
	if f.Reduce {
		return []string{params[0], "[]" + params[0]}, results
	}
	return append([]string{"[]" + params[0]}, params[1:]...), append([]string{"[]" + results[0]}, results[1:]...)
}

// eachLoop declares the loop around a function, given the loop's types.
func eachLoop(s *source, f *directive.Func, params, results []string) string {
	decl := f.Decl
	n := newNamer(decl, nil)
	needed := typeIdentifiers(decl)
	for _, name := range []string{"make", "len", "nil", "_", decl.Name.Name} {
		needed[name] = true
	}
	var names []string // of the receiver, if any, and the parameters
	for _, field := range fields(decl.Recv, decl.Type.Params) {
		for i := range max(1, len(field.Names)) {
			if field.Names == nil || needed[field.Names[i].Name] {
				names = append(names, n.name(fmt.Sprint("arg", len(names))))
			} else {
				names = append(names, field.Names[i].Name)
			}
		}
	}

	receiver, callee := "", decl.Name.Name
	if decl.Recv != nil {
		receiver, names = names[0], names[1:]
		callee = receiver + "." + callee
	}
	var typeParams []string
	for _, field := range fields(decl.Type.TypeParams) {
		for _, id := range field.Names {
			typeParams = append(typeParams, id.Name)
		}
	}
	if typeParams != nil {
		callee += "[" + strings.Join(typeParams, ", ") + "]"
	}

	in, out, i := n.name("in"), n.name("out"), n.name("i")
	element := fmt.Sprintf("%s[%s]", in, i)
	var body string
	if f.Reduce {
		total := n.name("total")
		names = []string{total, in}
		body = fmt.Sprintf("for %s := range %s {\n%s = %s(%[3]s, %[5]s)\n}\nreturn %[3]s", i, in, total, callee, element)
	} else {
		names[0] = in
		args := strings.Join(append([]string{element}, names[1:]...), ", ") + ellipsis(decl)
		step, returned := fmt.Sprintf("%s[%s] = %s(%s)", out, i, callee, args), out
		if eachFails(decl) {
			step = fmt.Sprintf("%s, %s := %s(%s)\nif %[2]s != nil {\nreturn nil, %[2]s\n}\n%[5]s[%[6]s] = %[1]s", n.name("v"), n.name("err"), callee, args, out, i)
			returned += ", nil"
		}
		body = fmt.Sprintf("%s := make(%s, len(%s))\nfor %s := range %[3]s {\n%[5]s\n}\nreturn %[6]s", out, results[0], in, i, step, returned)
	}
	for i := range names {
		names[i] += " " + params[i]
	}
	head := s.funcHead(decl, receiver, eachName(decl))
	return fmt.Sprintf("%s(%s) (%s) {\n%s\n}\n", head, strings.Join(names, ", "), strings.Join(results, ", "), body)
}

// ellipsis is what follows the arguments that pass on decl's parameters.
func ellipsis(decl *ast.FuncDecl) string {
	if params := decl.Type.Params.List; len(params) > 0 {
		if _, variadic := params[len(params)-1].Type.(*ast.Ellipsis); variadic {
			return "..."
		}
	}
	return ""
}
