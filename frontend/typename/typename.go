// Package typename spells types so that package marshal can find them in a running program.
//
// Reflection gives the type arguments of an instance only as the linker's text,
// so that is the spelling: full import paths, no aliases, and unexported names
// with their package. The exceptions are noted where they are made.
//
// This package is part of the compiler and is not offered for import.
package typename

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/marshal"
)

const module = "github.com/gokernel/gokernel"

// Of returns the Name of a marshal.Type, or the Type of a marshal.Slot. Different types may have one name.
func Of(t types.Type) string {
	if i, ok := t.Underlying().(*types.Interface); ok && i.NumMethods() == 0 {
		return marshal.Any
	}
	return speller{style: reflected}.spell(types.Default(t))
}

// A style is a way of spelling.
type style uint8

const (
	reflected style = iota // from the parts that reflection gives
	linked                 // within type arguments
	printed                // within an unnamed interface: asking for its methods would keep every method in the program
)

type speller struct {
	style
	enclosing Enclosing // or nil
}

func (s speller) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].String()
	case *types.Named:
		return s.named(t)
	case *types.Pointer:
		return "*" + s.spell(t.Elem())
	case *types.Slice:
		return "[]" + s.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.spell(t.Elem()))
	case *types.Map:
		return "map[" + s.spell(t.Key()) + "]" + s.spell(t.Elem())
	case *types.Chan:
		return s.channel(t)
	case *types.Signature:
		return "func" + s.signature(t)
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			fields = append(fields, s.field(t.Field(i), t.Tag(i)))
		}
		return braces("struct", fields)
	case *types.Interface:
		if s.style == reflected {
			s.style = printed
		}
		return braces("interface", s.methods(t))
	default:
		return t.String()
	}
}

func (s speller) named(t *types.Named) string {
	obj := t.Obj()
	if obj.Pkg() == nil {
		return obj.Name()
	}
	name := s.qualifier(obj.Pkg()) + "." + obj.Name()
	if isInexact(obj) {
		name += marshal.Inexact
	}
	var lists []string
	if s.enclosing != nil {
		lists = s.appendArguments(lists, s.enclosing(t))
	}
	if lists = s.appendArguments(lists, slices.Collect(t.TypeArgs().Types())); lists == nil {
		return name
	}
	return name + "[" + strings.Join(lists, ";") + "]"
}

func (s speller) appendArguments(lists []string, args []types.Type) []string {
	if len(args) == 0 {
		return lists
	}
	s.style = linked
	var names []string
	for _, arg := range args {
		names = append(names, s.spell(arg))
	}
	return append(lists, strings.Join(names, ","))
}

// qualifier names the package that stands for p on the host.
func (s speller) qualifier(p *types.Package) string {
	switch {
	case s.style == printed || p.Name() == "main":
		return p.Name()
	case p.Path() == module+"/device/runtime":
		return module + "/runtime"
	default:
		return strings.TrimPrefix(p.Path(), module+"/device/std/")
	}
}

func (s speller) channel(t *types.Chan) string {
	elem := s.spell(t.Elem())
	switch {
	case t.Dir() == types.RecvOnly:
		return "<-chan " + elem
	case t.Dir() == types.SendOnly:
		return "chan<- " + elem
	case strings.HasPrefix(elem, "<-"):
		return "chan (" + elem + ")"
	default:
		return "chan " + elem
	}
}

func (s speller) signature(t *types.Signature) string {
	return marshal.Signature(s.tuple(t.Params()), s.tuple(t.Results()), t.Variadic())
}

func (s speller) tuple(t *types.Tuple) (names []string) {
	for v := range t.Variables() {
		names = append(names, s.spell(v.Type()))
	}
	return names
}

func (s speller) field(f *types.Var, tag string) string {
	name, text := s.member(f), s.spell(f.Type())
	switch {
	case !f.Embedded() && s.style == printed:
		text = f.Name() + " " + text
	case !f.Embedded():
		text = name + " " + text
	case s.style == reflected || s.style == linked && !isNamedForItsType(f):
		text = name + " = " + text
	}
	if tag != "" {
		text += " " + strconv.Quote(tag)
	}
	return text
}

// isNamedForItsType reports whether the linker leaves out the name of an embedded field.
func isNamedForItsType(f *types.Var) bool {
	t := types.Unalias(f.Type())
	if p, ok := t.(*types.Pointer); ok {
		t = types.Unalias(p.Elem())
	}
	named, ok := t.(*types.Named)
	return ok && named.TypeArgs().Len() == 0 && named.Obj().Id() == f.Id() && named.Obj().Parent() == named.Obj().Pkg().Scope()
}

func (s speller) methods(t *types.Interface) (texts []string) {
	for m := range t.Methods() {
		texts = append(texts, s.member(m)+s.signature(m.Signature()))
	}
	return texts
}

func (s speller) member(obj types.Object) string {
	if obj.Exported() || obj.Pkg() == nil {
		return obj.Name()
	}
	return s.qualifier(obj.Pkg()) + "." + obj.Name()
}

func braces(keyword string, members []string) string {
	if len(members) == 0 {
		return keyword + " {}"
	}
	return keyword + " { " + strings.Join(members, "; ") + " }"
}
