package lower

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/frontend/format"
	"github.com/gokernel/gokernel/frontend/typename"
)

// A directive says how to print a value: an operand, or a part of one.
type directive struct {
	format.Style
	wraps   bool // it belongs to Errorf
	nested  bool // the value is a part
	methods access
}

var plainDirective = directive{Style: format.Plain(0).Style}

// An access says whether the methods of a value may be called.
type access int

const (
	exported  access = iota
	promoting        // no, but those of its exported fields may: it is an unexported embedded field
	concealed        // no, nor those of its parts
)

// A manner is what a directive does with a type.
type manner int

const (
	impossible manner = iota
	byDynamicType
	asType
	asMistake // %!d(string=text)
	byMethod
	asBasic
	asCharacters // an array or slice of bytes
	asElements
	asFields
	asPointee
)

// mannerOf follows the rules of package fmt. The method is set for byMethod.
func (d directive) mannerOf(t types.Type) (manner, *types.Func) {
	switch {
	case types.IsInterface(t):
		return byDynamicType, nil
	case d.Verb == 'T':
		return asType, nil
	case d.Verb == 'p':
		return either(isBasic(t), asMistake, impossible), nil
	case d.Verb == 'w' && (!d.wraps || !satisfies(t, errorType)) && !types.Identical(t, bytesType):
		return asMistake, nil
	case d.methods != exported:
	case isFormatter(t):
		return impossible, nil
	case d.GoSyntax:
		if m := textMethod(t, "GoString"); m != nil {
			return byMethod, m
		}
	case d.isOneOf(stringVerbs + "w"):
		for _, name := range []string{"Error", "String"} {
			if m := textMethod(t, name); m != nil {
				return byMethod, m
			}
		}
	}
	return d.mannerOfKind(t), nil
}

func (d directive) mannerOfKind(t types.Type) manner {
	switch u := t.Underlying().(type) {
	case *types.Array, *types.Slice:
		return either(d.isOneOf("sxXq") && types.Identical(elemOf(t).Underlying(), byteType), asCharacters, asElements)
	case *types.Struct:
		return asFields
	case *types.Pointer:
		switch u.Elem().Underlying().(type) {
		case *types.Array, *types.Slice, *types.Struct:
			return either(d.nested, impossible, asPointee)
		}
	}
	if !isBasic(t) {
		return impossible
	}
	return either(d.suits(t), asBasic, asMistake)
}

// canPrint reports whether a device can print a t, and all its parts. It takes the enclosing types on trust.
func (d directive) canPrint(t types.Type, enclosing []formatHelper) bool {
	if slices.ContainsFunc(enclosing, func(h formatHelper) bool { return h.isFor(d, t) }) {
		return true
	}
	enclosing = append(enclosing, formatHelper{directive: d, typ: t})
	switch m, _ := d.mannerOf(t); m {
	case impossible:
		return false
	case asMistake:
		return d.forMistake().canPrint(t, enclosing)
	case asElements, asPointee:
		return d.forElement().canPrint(elemOf(t), enclosing)
	case asFields:
		for field := range t.Underlying().(*types.Struct).Fields() {
			if !d.forField(field).canPrint(field.Type(), enclosing) {
				return false
			}
		}
	}
	return true
}

// takesApart reports whether a t is printed part by part.
func (d directive) takesApart(t types.Type) bool {
	m, _ := d.mannerOf(t)
	return m == asElements || m == asFields || m == asPointee
}

func (d directive) forMistake() directive {
	d.Verb, d.methods = 'v', concealed
	return d
}

func (d directive) forElement() directive {
	d.nested, d.methods = true, either(d.methods == exported, exported, concealed)
	return d
}

func (d directive) forField(field *types.Var) directive {
	d.nested = true
	switch {
	case d.methods == concealed || !field.Exported() && !field.Embedded():
		d.methods = concealed
	default:
		d.methods = either(field.Exported(), exported, promoting)
	}
	return d
}

// exportedMethod is the method of that name in the method set of t, or nil.
func exportedMethod(t types.Type, name string) *types.Func {
	member, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
	m, _ := member.(*types.Func)
	return m
}

// textMethod is such a method if it takes nothing and returns a string.
func textMethod(t types.Type, name string) *types.Func {
	if m := exportedMethod(t, name); m != nil && types.Identical(m.Type(), exportedMethod(errorType, "Error").Type()) {
		return m
	}
	return nil
}

func isFormatter(t types.Type) bool {
	m := exportedMethod(t, "Format")
	return m != nil && m.Signature().Params().Len() == 2 && typename.Of(m.Signature().Params().At(0).Type()) == "fmt.State"
}
