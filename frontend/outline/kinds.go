package outline

import (
	"go/types"
	"reflect"

	"github.com/gokernel/gokernel/frontend/kinds"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// numberKinds is those of booleans and numbers. Only such words can be newer on a device than on the host.
const numberKinds = plan.Kinds(marshal.Scalars)

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// isOpen reports whether t is a type parameter whose constraint lists no types.
func isOpen(t types.Type) bool { return isTypeParam(t) && is[*types.Interface](t) }

// isMixed reports whether t is a type parameter that stands for types of different build, such as slices and arrays.
func isMixed(t types.Type) bool {
	for _, u := range underlyingTypes(t) {
		if reflect.TypeOf(u) != reflect.TypeOf(core(t)) {
			return true
		}
	}
	return false
}

// elementOf is the type of what a slice, pointer or array holds.
func elementOf(t types.Type) types.Type { return core(t).(interface{ Elem() types.Type }).Elem() }

// kindsOf is the kinds of the words that a value of type t may be made of.
func kindsOf(t types.Type) (all plan.Kinds) {
	if isOpen(t) {
		return plan.AllKinds
	}
	for _, t := range underlyingTypes(t) {
		all |= kinds.Of(t)
	}
	return all
}
