package typename

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
)

// sampleTypes returns the types of the samples, as the compiler sees them.
func sampleTypes(t *testing.T) (list []types.Type) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "samples_test.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	config := types.Config{Importer: importer.Default()}
	if _, err := config.Check(reflect.TypeFor[Plain]().PkgPath(), fset, []*ast.File{file}, info); err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.CompositeLit); ok && types.ExprString(literal.Type) == "[]any" {
			for _, element := range literal.Elts {
				list = append(list, info.TypeOf(element))
			}
		}
	}
	return list
}

// means reports whether package marshal takes a value for one of the type with a name.
func means(t *testing.T, name string, value any) bool {
	var shapes marshal.Types
	root := marshal.Root{Ptr: unsafe.Pointer(&value), Hi: 16, Shape: shapes.Shape(reflect.TypeFor[any]()), Use: marshal.Follow}
	listed := shapes.Type(reflect.TypeOf(value))
	listed.Name = name
	image, err := marshal.Walk(marshal.Schema{Shapes: shapes.Shapes, Types: []marshal.Type{listed}}, []marshal.Root{root})
	if err != nil {
		t.Log(err)
		return false
	}
	defer image.Release()
	return image.Foreign(2) == ""
}

func TestEachNameMeansItsOwnTypeOnly(t *testing.T) {
	values, list := samples(), sampleTypes(t)
	if len(list) != len(values) {
		t.Fatalf("%d types for %d values", len(list), len(values))
	}
	for i, typ := range list {
		for _, value := range values {
			if want := reflect.TypeOf(value) == reflect.TypeOf(values[i]); means(t, Of(typ), value) != want {
				t.Errorf("%s means %T: want %v", Of(typ), value, want)
			}
		}
		if name := Of(typ); strings.Contains(name, marshal.Inexact) != strings.Contains(name, "namesake") {
			t.Errorf("%s is marked wrongly, given that there is a %T", name, shadow())
		}
	}
}

func TestTypeOfAGenericFunctionIsFoundWithoutItsArguments(t *testing.T) {
	// This is how go/ssa copies the type for an instance.
	pkg := types.NewPackage(reflect.TypeFor[Plain]().PkgPath(), "typename")
	own := types.NewNamed(types.NewTypeName(token.NoPos, pkg, "own", nil), types.NewStruct(nil, nil), nil)
	if name := Of(types.NewSlice(own)); !means(t, name, inGeneric[Pair[int, Plain]]()) {
		t.Errorf("%s is not found", name)
	}
}
