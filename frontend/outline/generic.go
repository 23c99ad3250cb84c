package outline

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

func (f *function) signature() *types.Signature {
	return f.info.Defs[f.decl.Name].Type().(*types.Signature)
}

// typeParams are those of the function, or of its receiver.
func (f *function) typeParams() []*types.TypeParam {
	sig := f.signature()
	return slices.AppendSeq(slices.Collect(sig.RecvTypeParams().TypeParams()), sig.TypeParams().TypeParams())
}

const blankTypeParam = "the stub of %s cannot tell its instances apart by a blank type parameter; give it a name"

// instantiations is the type arguments of each instance: one nil list for a function that takes none.
func (f *function) instantiations(file *ast.File) [][]types.Type {
	params, d, name := f.typeParams(), f.annotated, f.annotated.Decl.Name.Name
	switch {
	case params == nil && d.Types == nil:
		return [][]types.Type{nil}
	case params == nil:
		f.refuse(d.Pos, "%s has no type parameters; remove types=", name)
		return nil
	case d.Types == nil:
		f.refuse(d.Pos, "%s is generic; say which types to compile it for, as in types=float32,float64", name)
	case slices.ContainsFunc(params, func(p *types.TypeParam) bool { return p.Obj().Name() == "_" }):
		f.refuse(d.Decl.Pos(), blankTypeParam, name)
	}
	var all [][]types.Type
	for _, written := range d.Types {
		if len(written) != len(params) {
			f.refuse(d.Pos, "%s takes %d type arguments, and %s gives %d; separate the arguments of one instance by colons, and instances by commas",
				name, len(params), strings.Join(written, ":"), len(written))
			continue
		}
		args, fault := f.typeArguments(file, written)
		if fault == "" && slices.ContainsFunc(all, func(other []types.Type) bool { return slices.EqualFunc(args, other, types.Identical) }) {
			fault = "it is there twice"
		}
		if fault != "" {
			f.refuse(d.Pos, "%s cannot be compiled for %s: %s; correct types=", name, strings.Join(written, ":"), fault)
			continue
		}
		all = append(all, args)
	}
	return all
}

func (f *function) typeArguments(file *ast.File, written []string) (args []types.Type, fault string) {
	for _, text := range written {
		tv, err := types.Eval(f.fset, f.pkg.Types, file.Name.Pos(), text)
		if err != nil || !tv.IsType() {
			return nil, text + " is not a type that this file can name"
		}
		args = append(args, tv.Type)
	}
	var generic types.Type = f.signature()
	if receiver := f.signature().Recv(); receiver != nil {
		generic = types.Unalias(pointee(receiver.Type())).(*types.Named).Origin()
	}
	if _, err := types.Instantiate(nil, generic, args, true); err != nil {
		return nil, err.Error()
	}
	return args, ""
}

// substitute is the argument for t if t is one of the function's type parameters, and otherwise t.
func (f *function) substitute(t types.Type, args []types.Type) types.Type {
	param, _ := types.Unalias(t).(*types.TypeParam)
	if i := slices.Index(f.typeParams(), param); i >= 0 {
		return args[i]
	}
	return t
}

// underlyingTypes is the underlying type of t or, for a type parameter, those that its constraint allows.
func underlyingTypes(t types.Type) []types.Type {
	if all := listedTypes(t); len(all) > 0 {
		return all
	}
	return []types.Type{t.Underlying()}
}

// listedTypes is the underlying types that a constraint allows, or nil if it allows any.
func listedTypes(constraint types.Type) (all []types.Type) {
	switch t := constraint.Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if listed := listedTypes(embedded); all == nil {
				all = listed
			} else if listed != nil {
				all = slices.DeleteFunc(all, func(u types.Type) bool {
					return !slices.ContainsFunc(listed, func(other types.Type) bool { return types.Identical(u, other) })
				})
			}
		}
	case *types.Union:
		for term := range t.Terms() {
			listed := listedTypes(term.Type())
			if listed == nil {
				return nil
			}
			all = append(all, listed...)
		}
	default:
		all = append(all, t)
	}
	return all
}

// core is the underlying type of t. It stands for a type parameter's only in what Go makes
// all of those agree on: the type of their elements, or all of it in a range or a call.
func core(t types.Type) types.Type { return underlyingTypes(t)[0] }

// always reports whether something holds for every underlying type that t may have.
func always(t types.Type, holds func(types.Type) bool) bool {
	return !slices.ContainsFunc(underlyingTypes(t), func(u types.Type) bool { return !holds(u) })
}

// mayBe reports whether t is, or may be instantiated with, a basic type of one of the given classes.
func mayBe(t types.Type, classes types.BasicInfo) bool {
	return slices.ContainsFunc(underlyingTypes(t), func(u types.Type) bool {
		basic, ok := u.(*types.Basic)
		return ok && basic.Info()&classes != 0
	})
}

func isInteger(t types.Type) bool {
	return mayBe(t, types.IsInteger) && !mayBe(t, types.IsFloat|types.IsComplex|types.IsString)
}

// is reports whether t's underlying type is a T in every instance, and canBe reports whether it is in some.
func is[T types.Type](t types.Type) bool    { return always(t, isA[T]) }
func canBe[T types.Type](t types.Type) bool { return slices.ContainsFunc(underlyingTypes(t), isA[T]) }

func isA[T types.Type](underlying types.Type) bool {
	_, ok := underlying.(T)
	return ok
}

// isPointerOrSlice reports whether t is a pointer or a slice.
func isPointerOrSlice(t types.Type) bool {
	return always(t, func(u types.Type) bool { return is[*types.Pointer](u) || is[*types.Slice](u) })
}

// pointee is what t points to, or t if it is not a pointer.
func pointee(t types.Type) types.Type {
	if pointer, ok := core(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
