package outline

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A speller writes types, and Go's own names, where the user's may hide them.
type speller struct {
	*function
	foreign func(*types.TypeName) string // spells an exported type of another package
	aliases []string                     // declarations that must come before the user's code
}

// typeName spells t for use at pos.
func (s *speller) typeName(t types.Type, pos token.Pos) string {
	text, ok := s.spell(t, pos)
	if !ok {
		s.refuse(pos, "generated code has no way to name the type %s here; use a variable of a type that this package can name", s.typeSpelling(t))
	}
	return text
}

func (s *speller) spell(t types.Type, pos token.Pos) (text string, ok bool) {
	compose := func(format string, parts ...types.Type) (string, bool) {
		var args []any
		for _, part := range parts {
			text, ok := s.spell(part, pos)
			if !ok {
				return "", false
			}
			args = append(args, text)
		}
		return fmt.Sprintf(format, args...), true
	}
	instance := func(obj *types.TypeName, args *types.TypeList) (string, bool) {
		name, ok := s.declared(obj, pos)
		if !ok || args.Len() == 0 {
			return name, ok
		}
		return compose(name+"["+strings.Repeat("%s, ", args.Len()-1)+"%s]", slices.Collect(args.Types())...)
	}
	switch t := t.(type) {
	case *types.Basic:
		if obj, ok := types.Universe.Lookup(t.Name()).(*types.TypeName); ok {
			return s.declared(obj, pos)
		}
	case *types.TypeParam:
		return s.declared(t.Obj(), pos)
	case *types.Named:
		return instance(t.Obj(), t.TypeArgs())
	case *types.Alias:
		if text, ok := instance(t.Obj(), t.TypeArgs()); ok {
			return text, true
		}
		return s.spell(t.Rhs(), pos)
	case *types.Pointer:
		return compose("*%s", t.Elem())
	case *types.Slice:
		return compose("[]%s", t.Elem())
	case *types.Array:
		return compose(fmt.Sprintf("[%d]%%s", t.Len()), t.Elem())
	case *types.Map:
		return compose("map[%s]%s", t.Key(), t.Elem())
	case *types.Signature:
		return s.spellSignature(t, pos)
	case *types.Interface:
		return "interface{}", t.Empty()
	case *types.Struct:
		return s.spellStruct(t, pos)
	}
	return "", false
}

func (s *speller) spellSignature(t *types.Signature, pos token.Pos) (string, bool) {
	var lists [2][]string
	for i, tuple := range []*types.Tuple{t.Params(), t.Results()} {
		for v := range tuple.Variables() {
			text, ok := s.spell(v.Type(), pos)
			if !ok {
				return "", false
			}
			lists[i] = append(lists[i], text)
		}
	}
	if params := lists[0]; t.Variadic() {
		params[len(params)-1] = "..." + strings.TrimPrefix(params[len(params)-1], "[]")
	}
	return fmt.Sprintf("func(%s) (%s)", strings.Join(lists[0], ", "), strings.Join(lists[1], ", ")), true
}

func (s *speller) spellStruct(t *types.Struct, pos token.Pos) (string, bool) {
	var fields []string
	for i := range t.NumFields() {
		field := t.Field(i)
		text, ok := s.spell(field.Type(), pos)
		if !ok || !field.Exported() && field.Pkg() != s.pkg.Types {
			return "", false
		}
		if !field.Embedded() {
			text = field.Name() + " " + text
		}
		if t.Tag(i) != "" {
			text += fmt.Sprintf(" %q", t.Tag(i))
		}
		fields = append(fields, text)
	}
	return "struct{" + strings.Join(fields, "; ") + "}", true
}

// declared spells a type's name, by way of an alias if something else has that name at pos.
func (s *speller) declared(obj *types.TypeName, pos token.Pos) (string, bool) {
	name := obj.Name()
	_, isParam := obj.Type().(*types.TypeParam)
	switch {
	case obj.Pkg() != nil && obj.Pkg() != s.pkg.Types:
		if !obj.Exported() || !isGlobal(obj) || !CanImport(s.pkg.Types.Path(), obj.Pkg().Path()) {
			return "", false
		}
		return s.foreign(obj), true
	case s.lookup(name, pos) == obj:
		return name, true
	case s.visible(name) != obj && !isParam || isGeneric(obj.Type()):
		return "", false
	}
	alias := s.name(name + "Type")
	if declaration := fmt.Sprintf("type %s = %s\n", alias, name); !slices.Contains(s.aliases, declaration) {
		s.aliases = append(s.aliases, declaration)
	}
	return alias, true
}

func isGeneric(t types.Type) bool {
	generic, ok := t.(interface{ TypeParams() *types.TypeParamList })
	return ok && generic.TypeParams().Len() > 0
}

// CanImport reports whether the rule for internal packages lets one package import another.
func CanImport(importer, path string) bool {
	i := strings.LastIndex("/"+path+"/", "/internal/")
	return i < 0 || i > 0 && strings.HasPrefix(strings.TrimSuffix(importer, "_test")+"/", path[:i])
}

// truth spells true for use at pos.
func (s *speller) truth(pos token.Pos) string {
	if s.isPredeclared("true", pos) {
		return "true"
	}
	return "0 < 1"
}

// isPredeclared reports whether name has Go's own meaning at pos.
func (f *function) isPredeclared(name string, pos token.Pos) bool {
	return f.lookup(name, pos) == types.Universe.Lookup(name)
}

func (f *function) lookup(name string, pos token.Pos) types.Object {
	_, obj := f.scope.Innermost(pos).LookupParent(name, pos)
	return obj
}
