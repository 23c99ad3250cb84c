package outline

import (
	"go/types"
	"reflect"

	"github.com/gokernel/gokernel/runtime/plan"
)

func kind(k reflect.Kind) plan.Kinds { return 1 << k }

// kinds is those of the words that a value of type t is made of.
func (e *effects) kinds(t types.Type) plan.Kinds {
	t = e.substitute(t, e.typeArgs)
	if _, open := types.Unalias(t).(*types.TypeParam); open {
		return plan.AllKinds
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		switch t.Kind() {
		case types.String:
			return kind(reflect.String)
		case types.UnsafePointer:
			return kind(reflect.UnsafePointer)
		}
		return kind(reflect.Bool + reflect.Kind(t.Kind()-types.Bool)) // both packages list the numbers in one order
	case *types.Array:
		return e.kinds(t.Elem())
	case *types.Struct:
		var all plan.Kinds
		for field := range t.Fields() {
			all |= e.kinds(field.Type())
		}
		return all
	case *types.Pointer:
		return kind(reflect.Pointer)
	case *types.Slice:
		return kind(reflect.Slice)
	case *types.Map:
		return kind(reflect.Map)
	case *types.Chan:
		return kind(reflect.Chan)
	case *types.Signature:
		return kind(reflect.Func)
	}
	return kind(reflect.Interface)
}
