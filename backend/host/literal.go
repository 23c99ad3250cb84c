package host

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// multiline is the layout of a composite literal with a line for each element.
var multiline = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

// literal spells a part of a plan.
func (f *file) literal(v reflect.Value) *jen.Statement {
	switch value := v.Interface().(type) {
	case jen.Code: // a func, or a pointer to a package variable
		return jen.Add(value)
	case plan.Kinds:
		return f.kinds(value)
	case marshal.Kinds:
		return f.kinds(plan.Kinds(value))
	case marshal.Use:
		return f.uses(value)
	}
	switch t := v.Type(); {
	case t.Kind() == reflect.Struct:
		return f.typeName(t).Add(f.structLiteral(v, nil))
	case t.Kind() == reflect.Slice:
		return f.typeName(t).Add(f.sliceLiteral(v))
	case t.Kind() == reflect.String:
		return jen.Id(strconv.Quote(v.String()))
	case t.Kind() == reflect.Bool && f.pkg.Types.Scope().Lookup("true") != nil:
		return jen.Id("0 == 0") // the package has a true of its own; fields that are false are left out
	case constantName(v) != "":
		return f.qualified(t.PkgPath(), constantName(v))
	}
	return jen.Id(fmt.Sprint(v.Interface()))
}

func (f *file) typeName(t reflect.Type) *jen.Statement {
	switch {
	case t.PkgPath() != "":
		return f.qualified(t.PkgPath(), t.Name())
	case t.Kind() == reflect.Slice:
		return jen.Index().Add(f.typeName(t.Elem()))
	case t.Kind() == reflect.Interface:
		return jen.Interface()
	}
	return jen.Id(t.Name())
}

// structLiteral leaves out the type, and the fields that are zero unless a constant says what that means.
func (f *file) structLiteral(v reflect.Value, given map[string]jen.Code) *jen.Statement {
	var fields []jen.Code
	long := false
	for field, value := range v.Fields() {
		code := given[field.Name]
		if code == nil {
			isList := value.Kind() == reflect.Slice
			if isList && value.Len() == 0 || value.IsZero() && constantName(value) == "" {
				continue
			}
			code, long = f.literal(value), long || isList && value.Type().Elem().Kind() == reflect.Struct
		}
		fields = append(fields, jen.Id(field.Name).Op(":").Add(code))
	}
	if long || given != nil || len(fields) > 6 {
		return jen.Custom(multiline, fields...)
	}
	return jen.Values(fields...)
}

// sliceLiteral leaves out the type. Elements that others refer to by index are numbered.
func (f *file) sliceLiteral(v reflect.Value) *jen.Statement {
	numbered := false
	switch v.Interface().(type) {
	case []plan.Input, []plan.Bound, []plan.Region, []marshal.Shape, []marshal.Type, []marshal.Func:
		numbered = true
	}
	var elements []jen.Code
	for i, element := range v.Seq2() {
		if element.Kind() != reflect.Struct {
			elements = append(elements, f.literal(element))
			continue
		}
		code := f.structLiteral(element, nil)
		if numbered {
			code = jen.Lit(int(i.Int())).Op(":").Add(code)
		}
		elements = append(elements, code)
	}
	if len(elements) == 1 && !numbered {
		return jen.Values(elements...)
	}
	return jen.Custom(multiline, elements...)
}

func (f *file) uses(set marshal.Use) *jen.Statement {
	var bits []jen.Code
	for bit := marshal.Use(1); bit != 0; bit <<= 1 {
		if set&bit != 0 {
			bits = append(bits, f.qualified(reflect.TypeOf(set).PkgPath(), constantNames[bit]))
		}
	}
	return jen.Union(bits...)
}

func (f *file) kinds(set plan.Kinds) *jen.Statement {
	if set == plan.AllKinds {
		return f.qualified(reflect.TypeOf(set).PkgPath(), "AllKinds")
	}
	var bits []jen.Code
	for kind := reflect.Bool; kind <= reflect.UnsafePointer; kind++ {
		if set&(1<<kind) != 0 {
			bits = append(bits, jen.Lit(1).Op("<<").Add(f.qualified("reflect", kindName(kind))))
		}
	}
	return jen.Union(bits...)
}

// kindName is the name of a constant of package reflect.
func kindName(kind reflect.Kind) string {
	switch kind {
	case reflect.Pointer:
		return "Pointer"
	case reflect.UnsafePointer:
		return "UnsafePointer"
	}
	return strings.ToUpper(kind.String()[:1]) + kind.String()[1:]
}
