package lower

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/frontend/typename"
	"github.com/gokernel/gokernel/ir"
)

// maxLeaves is the most scalars that a value is spread over.
const maxLeaves = 64

// A value is a Go value: its leaves or, if it is large, a pointer to memory
// that holds it and does not change while the value is in use.
type value []*ir.Value

// The leaves of a slice or string, of a complex number, and of an interface value.
const (
	dataLeaf, lengthLeaf, capacityLeaf = 0, 1, 2
	realLeaf, imagLeaf                 = 0, 1
	typeLeaf, valueLeaf                = 0, 1
)

// A leaf describes one scalar of a type.
type leaf struct {
	typ    ir.Type
	offset int64
	ref    ir.Ref // Field is set only if the struct is part of the type
	suffix string // follows the name of a variable to name the leaf
}

// leaves lists the scalars of t, which is not large, in order of address.
func (l *layouts) leaves(t types.Type) []leaf {
	layout := l.Layout(t)
	leaves, known := l.spread[layout]
	if known || layout.Size == 0 {
		return leaves
	}
	add := func(part types.Type, offset int64, field, suffix string) {
		for _, w := range l.leaves(part) {
			w.offset, w.ref, w.suffix = offset+w.offset, *l.ref(w, field), suffix+w.suffix
			leaves = append(leaves, w)
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		for i := range u.Len() {
			add(u.Elem(), i*sizeOf(u.Elem()), "", fmt.Sprintf("[%d]", i))
		}
	case *types.Struct:
		for _, m := range l.members(t) {
			add(m.Type(), m.offset, m.id, "."+m.Name())
		}
	default:
		leaves = l.words(t)
	}
	l.spread[layout] = leaves
	return leaves
}

// words lists the scalars of t, which is neither a struct nor an array.
func (l *layouts) words(t types.Type) []leaf {
	pointer := func(role ir.Role, elem types.Type) leaf {
		return leaf{typ: ir.Ptr, ref: ir.Ref{Role: role, Elem: l.Layout(elem)}}
	}
	length := func(elem types.Type) leaf {
		return leaf{ir.I64, 8, ir.Ref{Role: ir.Length, Elem: l.Layout(elem)}, ".len"}
	}

	switch u := t.Underlying().(type) {
	case *types.Pointer:
		return []leaf{pointer(ir.Pointer, u.Elem())}
	case *types.Slice:
		capacity := leaf{ir.I64, 16, ir.Ref{Role: ir.Capacity, Elem: l.Layout(u.Elem())}, ".cap"}
		return []leaf{pointer(ir.SliceData, u.Elem()), length(u.Elem()), capacity}
	case *types.Interface:
		name := l.static(t)
		return []leaf{{ir.I64, 0, ir.Ref{Role: ir.DynamicType, Type: name}, ".type"}, {ir.Ptr, 8, ir.Ref{Role: ir.DynamicValue, Type: name}, ".data"}}
	case *types.Signature:
		return []leaf{{typ: ir.Ptr, ref: ir.Ref{Role: ir.FuncValue, Type: l.static(u)}}}
	case *types.Map:
		return []leaf{{typ: ir.Ptr, ref: ir.Ref{Role: ir.MapValue, Elem: l.Layout(l.table(t)), Type: typename.Of(t)}}}
	}
	switch {
	case is(t, types.IsString):
		return []leaf{pointer(ir.StringData, byteType), length(byteType)}
	case is(t, types.IsComplex):
		part := scalarType(t)
		return []leaf{{typ: part, suffix: ".real"}, {typ: part, offset: part.Size(), suffix: ".imag"}}
	case is(t, types.IsBoolean|types.IsNumeric):
		return []leaf{{typ: scalarType(t)}}
	}
	return []leaf{{typ: ir.Ptr, ref: ir.Ref{Role: ir.Opaque}}}
}

// static is the name of an interface or func type, from which statics leads back to it.
func (l *layouts) static(t types.Type) string {
	name := typename.Of(t)
	if !slices.ContainsFunc(l.statics[name], func(known types.Type) bool { return types.Identical(known, t) }) {
		l.statics[name] = append(l.statics[name], t)
	}
	return name
}

// carriers lists the scalars of the value that stands for a t.
func (l *layouts) carriers(t types.Type) []leaf {
	if l.isLarge(t) {
		return []leaf{{typ: ir.Ptr}}
	}
	return l.leaves(t)
}

// isLarge reports whether values of type t stay in memory.
func (l *layouts) isLarge(t types.Type) bool { return l.countLeaves(t) > maxLeaves }

func (l *layouts) countLeaves(t types.Type) int64 {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return u.Len() * l.countLeaves(u.Elem())
	case *types.Struct:
		var n int64
		for field := range u.Fields() {
			n += l.countLeaves(field.Type())
		}
		return n
	}
	return int64(len(l.leaves(t)))
}

// part picks, from the leaves of x, those of the part of type t at offset.
func (l *layouts) part(x value, whole, t types.Type, offset int64) value {
	first := 0
	for _, w := range l.leaves(whole) {
		if w.offset < offset {
			first++
		}
	}
	return x[first:][:len(l.leaves(t))]
}

// scalarType is the type of a bool, a real number, or either part of a complex one.
func scalarType(t types.Type) ir.Type {
	size := sizeOf(t)
	switch {
	case is(t, types.IsBoolean):
		return ir.Bool
	case is(t, types.IsInteger):
		return ir.IntOfSize(size)
	case is(t, types.IsComplex):
		size /= 2
	}
	if size == ir.F32.Size() {
		return ir.F32
	}
	return ir.F64
}

// is reports whether t is a basic type with any of the properties.
func is(t types.Type, properties types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&properties != 0
}

func isSigned(t types.Type) bool { return !is(t, types.IsUnsigned) }

// elemOf is what a pointer points to, or the element type of an array, slice or string.
func elemOf(t types.Type) types.Type {
	if is(t, types.IsString) {
		return byteType
	}
	return t.Underlying().(interface{ Elem() types.Type }).Elem()
}
