package outline

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
	"unicode"
)

// A namer chooses names for generated code that mean nothing yet in a function.
type namer struct {
	scope  *types.Scope    // the file's; nil before the package is checked
	taken  map[string]bool // by the function, or by us
	chosen map[string]string
}

func newNamer(decl *ast.FuncDecl, scope *types.Scope) *namer {
	return &namer{scope, identifiers(decl), map[string]string{}}
}

// name is wanted, or as close to it as is safe; the same each time.
func (n *namer) name(wanted string) string { return n.nameFor(wanted, wanted) }

// nameFor is like name, but gives different names to different things that want the same.
func (n *namer) nameFor(thing, wanted string) string {
	if n.chosen[thing] == "" {
		for n.taken[wanted] || n.visible(wanted) != nil {
			wanted += "_"
		}
		n.chosen[thing], n.taken[wanted] = wanted, true
	}
	return n.chosen[thing]
}

// visible is what a name means outside the function.
func (n *namer) visible(name string) types.Object {
	if n.scope == nil {
		return nil
	}
	_, obj := n.scope.LookupParent(name, 0)
	return obj
}

// identifiers is the names in some nodes, other than those after a dot.
func identifiers(nodes ...ast.Node) map[string]bool {
	names := map[string]bool{}
	for _, root := range nodes {
		ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && !isSelected(id, stack) {
				names[id.Name] = true
			}
			return true
		})
	}
	return names
}

func isSelected(id *ast.Ident, stack []ast.Node) bool {
	if len(stack) == 0 {
		return false
	}
	selector, ok := stack[len(stack)-1].(*ast.SelectorExpr)
	return ok && selector.Sel == id
}

// typeIdentifiers is the names that the types in a signature use.
func typeIdentifiers(decl *ast.FuncDecl) map[string]bool {
	var typeExprs []ast.Node
	for _, field := range fields(decl.Recv, decl.Type.Params, decl.Type.Results) {
		typeExprs = append(typeExprs, field.Type)
	}
	return identifiers(typeExprs...)
}

func fields(lists ...*ast.FieldList) []*ast.Field {
	var all []*ast.Field
	for _, list := range lists {
		if list != nil {
			all = append(all, list.List...)
		}
	}
	return all
}

// receiverType is the name of a method's type, or "" for a function.
func receiverType(decl *ast.FuncDecl) string {
	for _, field := range fields(decl.Recv) {
		for n := range ast.Preorder(field.Type) {
			if id, ok := n.(*ast.Ident); ok {
				return id.Name
			}
		}
	}
	return ""
}

// qualified is name, as that of a sibling of decl: F or Type.Method.
func qualified(decl *ast.FuncDecl, name string) string {
	return strings.TrimPrefix(receiverType(decl)+"."+name, ".")
}

// symbol makes a distinct identifier of each qualified name, since none starts with a digit.
var symbol = strings.NewReplacer("_", "_0", ".", "_").Replace

// ascii spells any text as the rest of an identifier in Go, C or PTX.
func ascii(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r <= unicode.MaxASCII && (r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "u%04X", r)
		}
	}
	return b.String()
}

// alias is the name under which Declare declares a type.
func alias(path, name string) string { return "gokernelType_" + ascii(path+"."+name) }
