package outline

import (
	"fmt"
	"go/ast"
	"strings"
)

// inIteration makes edits of inner loops apply to the kernel loop's body. Under each, those
// loops are in the element's function, so a copy of it takes the place of the call's callee.
func (r rendering) inIteration(edits []edit) []edit {
	if !r.annotated.Each || edits == nil {
		return edits
	}
	decl, call := r.annotated.Decl, r.elementCall()
	var params []string
	for _, field := range fields(decl.Recv, decl.Type.Params) {
		names := "_"
		if field.Names != nil {
			names = r.between(field.Names[0].Pos(), field.Names[len(field.Names)-1].End())
		}
		params = append(params, names+" "+r.splice(field.Type))
	}
	text := fmt.Sprintf("func(%s) %s %s(", strings.Join(params, ", "), r.splice(decl.Type.Results), r.splice(decl.Body, edits...))
	if decl.Recv != nil {
		text += r.splice(call.Fun.(*ast.SelectorExpr).X) + ", "
	}
	return []edit{{call.Pos(), call.Lparen + 1, text}}
}

// elementCall is the one call in the loop around a function with the option each.
func (k *kernel) elementCall() *ast.CallExpr {
	return k.body.List[0].(*ast.AssignStmt).Rhs[0].(*ast.CallExpr)
}
