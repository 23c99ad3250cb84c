package memory

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// claimsOf returns claims on the pointer-free memory that the values reach,
// ordered and without overlaps, and an error for each value that cannot reach any.
func claimsOf(owner *Kept, values []any) ([]claim, error) {
	types := marshal.Types{Use: marshal.Follow}
	var roots []marshal.Root
	var errs []error
	for i, value := range values {
		v := reflect.ValueOf(value)
		if !v.IsValid() {
			continue
		}
		if !refers(v.Type()) {
			errs = append(errs, fmt.Errorf("gokernel.Keep: value %d, of type %s, cannot be kept; pass a slice, a pointer, or a struct or array that holds them", i+1, v.Type()))
			continue
		}
		cell := reflect.New(v.Type())
		cell.Elem().Set(v)
		roots = append(roots, marshal.Root{Ptr: cell.UnsafePointer(), Hi: int64(v.Type().Size()), Shape: types.Shape(v.Type()), Use: marshal.Follow})
	}

	kinds := make([]plan.Kinds, len(types.Go))
	arrays := make([][]innerArray, len(types.Go))
	for shape, t := range types.Go {
		if kinds[shape] = leafKinds(t); len(types.Shapes[shape].Slots) > 0 {
			arrays[shape] = appendInnerArrays(nil, t, 0)
		}
	}
	var claims []claim
	err := marshal.Visit(types.Shapes, roots, func(p unsafe.Pointer, size int64, shape int) {
		if len(types.Shapes[shape].Slots) == 0 && size > 0 {
			claims = append(claims, claim{extent{p, size}, kinds[shape], owner})
		}
		for _, a := range arrays[shape] {
			for at := a.offset; at < size; at += types.Shapes[shape].Size {
				claims = append(claims, claim{extent{unsafe.Add(p, at), a.size}, a.kinds, owner})
			}
		}
	})

	var merged []claim
	for _, seg := range group(claims) {
		merged = append(merged, claim{seg.extent, seg.kinds, owner})
	}
	return merged, errors.Join(append(errs, err)...)
}

// refers reports whether a value of type t holds a pointer, slice or string.
func refers(t reflect.Type) bool {
	return leafKinds(t)&(1<<reflect.Pointer|1<<reflect.Slice|1<<reflect.String) != 0
}

// scalars is the kinds of booleans and numbers.
const scalars plan.Kinds = 1<<(reflect.Complex128+1) - 1<<reflect.Bool

// leafKinds returns the kinds of all that lies in a value of type t, apart from structs and arrays.
func leafKinds(t reflect.Type) (kinds plan.Kinds) {
	switch t.Kind() {
	case reflect.Array:
		return leafKinds(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			kinds |= leafKinds(field.Type)
		}
		return kinds
	default:
		return 1 << t.Kind()
	}
}

// An innerArray is a large, pointer-free array in a value that also holds pointers.
type innerArray struct {
	offset, size int64
	kinds        plan.Kinds
}

// minInnerArray is the least size at which an inner array is worth a segment of its own.
const minInnerArray = 4096

func appendInnerArrays(arrays []innerArray, t reflect.Type, offset int64) []innerArray {
	switch kinds := leafKinds(t); {
	case t.Size() < minInnerArray:
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			arrays = appendInnerArrays(arrays, field.Type, offset+int64(field.Offset))
		}
	case kinds&^scalars == 0:
		arrays = append(arrays, innerArray{offset, int64(t.Size()), kinds})
	case t.Elem().Size() >= minInnerArray:
		for i := range int64(t.Len()) {
			arrays = appendInnerArrays(arrays, t.Elem(), offset+i*int64(t.Elem().Size()))
		}
	}
	return arrays
}
