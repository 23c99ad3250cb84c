// Package kinds tells what values of a type are made of, in the terms by which
// the runtime matches host code with the memory that is on a device.
//
// This package is a part of the compiler and is not offered for import.
package kinds

import (
	"go/types"
	"reflect"

	"github.com/gokernel/gokernel/runtime/plan"
)

// Of returns the kinds of all that lies in a value of type t, apart from structs and arrays.
func Of(t types.Type) plan.Kinds {
	if _, open := types.Unalias(t).(*types.TypeParam); open {
		return plan.AllKinds
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		return Of(t.Elem())
	case *types.Struct:
		var all plan.Kinds
		for field := range t.Fields() {
			all |= Of(field.Type())
		}
		return all
	default:
		return 1 << leaf(t)
	}
}

func leaf(underlying types.Type) reflect.Kind {
	switch t := underlying.(type) {
	case *types.Basic:
		switch t.Kind() {
		case types.String:
			return reflect.String
		case types.UnsafePointer, types.UntypedNil:
			return reflect.UnsafePointer
		}
		return reflect.Bool + reflect.Kind(t.Kind()-types.Bool) // both packages list the numbers in one order
	case *types.Pointer:
		return reflect.Pointer
	case *types.Slice:
		return reflect.Slice
	case *types.Map:
		return reflect.Map
	case *types.Chan:
		return reflect.Chan
	case *types.Signature:
		return reflect.Func
	}
	return reflect.Interface
}
