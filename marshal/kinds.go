package marshal

import "reflect"

// Kinds is a set of kinds: bit k stands for reflect.Kind(k).
type Kinds uint32

// Scalars is the kinds of booleans and numbers.
const Scalars Kinds = 1<<(reflect.Complex128+1) - 1<<reflect.Bool

// KindsOf returns the kinds of all that lies in a value of type t, apart from structs and arrays.
func KindsOf(t reflect.Type) (kinds Kinds) {
	switch t.Kind() {
	case reflect.Array:
		return KindsOf(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			kinds |= KindsOf(field.Type)
		}
		return kinds
	default:
		return 1 << t.Kind()
	}
}

// mayHold is Kinds, or all that a Shape leaves possible if they are unknown.
func (s *Shape) mayHold() Kinds {
	switch {
	case s.Kinds != 0:
		return s.Kinds
	case len(s.Slots) == 0:
		return Scalars
	default:
		return ^Kinds(0)
	}
}

// Kinds returns the kinds of the values that a block is, or is a part of.
func (m *Image) Kinds(block int) Kinds {
	if len(m.kinds) == 0 {
		m.kinds = resize(m.kinds, len(m.blocks))
		clear(m.kinds)
		at := 0
		for _, r := range m.reaches {
			if !m.blocks[at].holds(r.ptr) {
				at++
			}
			m.kinds[at] |= m.schema.Shapes[r.shape()].mayHold()
		}
	}
	return m.kinds[block]
}
