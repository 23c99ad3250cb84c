package marshal

import (
	"reflect"
	"time"
)

// Types builds a table of Shapes from Go types.
type Types struct {
	Use    Use  // of every pointer, slice, string and interface
	Maps   bool // whether maps are followed too, or are Opaque
	Shapes []Shape
	Go     []reflect.Type // for each Shape

	index map[reflect.Type]int
}

// Shape returns the index of t's Shape, adding it and all that it refers to.
func (ts *Types) Shape(t reflect.Type) int {
	if i, ok := ts.index[t]; ok {
		return i
	}
	if ts.index == nil {
		ts.index = make(map[reflect.Type]int)
	}
	i := len(ts.Shapes)
	ts.index[t] = i
	ts.Shapes, ts.Go = append(ts.Shapes, Shape{Size: int64(t.Size()), Kinds: KindsOf(t)}), append(ts.Go, t)
	slots := ts.appendSlots(nil, t, 0)
	ts.Shapes[i].Slots = slots
	return i
}

func (ts *Types) appendSlots(slots []Slot, t reflect.Type, offset int64) []Slot {
	if !holdsPointers(t) {
		return slots
	}
	switch t.Kind() {
	case reflect.Pointer:
		return append(slots, Slot{Offset: offset, Kind: Pointer, Shape: ts.Shape(t.Elem()), Use: ts.Use})
	case reflect.Slice:
		return append(slots, Slot{Offset: offset, Kind: Slice, Shape: ts.Shape(t.Elem()), Use: ts.Use})
	case reflect.String:
		return append(slots, Slot{Offset: offset, Kind: String, Shape: ts.Shape(reflect.TypeFor[byte]()), Use: ts.Use & Follow})
	case reflect.Array:
		return append(slots, Slot{Offset: offset, Kind: Array, Shape: ts.Shape(t.Elem()), Count: int64(t.Len())})
	case reflect.Struct:
		for field := range t.Fields() {
			slots = ts.appendSlots(slots, field.Type, offset+int64(field.Offset))
		}
		if t == reflect.TypeFor[time.Time]() {
			slots[len(slots)-1].Type = zoneOfTime
		}
		return slots
	case reflect.Interface:
		name := Any
		if t.NumMethod() > 0 {
			name = spell(t)
		}
		return append(slots, Slot{Offset: offset, Kind: Interface, Type: name, Use: ts.Use})
	case reflect.Func:
		return append(slots, Slot{Offset: offset, Kind: FuncValue, Type: spell(t)})
	case reflect.Map:
		if ts.Maps {
			return append(slots, Slot{Offset: offset, Kind: Map, Shape: ts.Shape(tableType(t)), Type: spell(t), Use: ts.Use})
		}
	}
	return append(slots, Slot{Offset: offset, Kind: Opaque})
}

// Type describes t as a dynamic type.
func (ts *Types) Type(t reflect.Type) Type { return Type{spell(t), ts.Shape(t), isDirect(t)} }

// isDirect reports whether an interface holds a value of type t in its second word.
func isDirect(t reflect.Type) bool { return t.Size() == wordSize && holdsPointers(t) }

func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && holdsPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsPointers(field.Type) {
				return true
			}
		}
		return false
	case reflect.Chan, reflect.Func, reflect.Interface, reflect.Map, reflect.Pointer, reflect.Slice, reflect.String, reflect.UnsafePointer:
		return true
	default:
		return false
	}
}
