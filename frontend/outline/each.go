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
	case f.Reduce && (len(results) != 1 || !slices.Equal(params, []string{results[0], results[0]})):
		return "under reduce, each needs a function that combines two values; write it as func(a, b T) T"
	case len(results) != 1 || len(params) == 0 || strings.HasPrefix(params[0], "..."):
		return "under parallel, each needs a function from an element to one result; write it as func(v T, extra...) U"
	}
	return ""
}

// eachTypes turns the types of a function's parameters and result into those of its loop.
func eachTypes(f *directive.Func, params, results []string) ([]string, []string) {
	if f.Reduce {
		return []string{params[0], "[]" + params[0]}, results
	}
	return append([]string{"[]" + params[0]}, params[1:]...), []string{"[]" + results[0]}
}

// eachLoop declares the loop around a function, given the loop's types.
func eachLoop(s *source, f *directive.Func, params []string, result string) string {
	decl := f.Decl
	n := newNamer(decl, nil)
	needed := typeIdentifiers(decl)
	needed["make"], needed["len"], needed["_"], needed[decl.Name.Name] = true, true, true, true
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
		body = fmt.Sprintf("%s := make(%s, len(%s))\nfor %s := range %[3]s {\n%[1]s[%[4]s] = %[5]s(%[6]s)\n}\nreturn %[1]s",
			out, result, in, i, callee, args)
	}
	for i := range names {
		names[i] += " " + params[i]
	}
	return fmt.Sprintf("%s(%s) %s {\n%s\n}\n", s.funcHead(decl, receiver, eachName(decl)), strings.Join(names, ", "), result, body)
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
