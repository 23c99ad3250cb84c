package passes

import (
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/marshal"
)

// A shapeTable tells package marshal where the pointers are, and which to follow.
type shapeTable struct {
	usage    *usage
	complete bool // a pointer that is not followed may come back pointing to a new object
	shapes   []marshal.Shape
	byLayout map[*ir.Layout]int
	plains   map[plainShape]int
}

func newShapeTable(s *usage) *shapeTable {
	return &shapeTable{usage: s, byLayout: map[*ir.Layout]int{}, plains: map[plainShape]int{}}
}

// A plainShape is all that is known of memory in which no pointer matters.
type plainShape struct {
	size  int64
	kinds marshal.Kinds
}

var slotKinds = map[ir.Role]marshal.Kind{
	ir.Pointer: marshal.Pointer, ir.SliceData: marshal.Slice, ir.StringData: marshal.String, ir.Opaque: marshal.Opaque,
	ir.DynamicValue: marshal.Interface, ir.FuncValue: marshal.FuncValue, ir.MapValue: marshal.Map,
}

// target describes a pointer word. What is not followed may be known only by its size.
func (t *shapeTable) target(ref *ir.Ref, use marshal.Use) marshal.Slot {
	slot := marshal.Slot{Kind: slotKinds[ref.Role], Use: use, Type: ref.Type}
	switch {
	case ref.Elem == nil:
	case use == 0 && !t.complete && ref.Role != ir.MapValue:
		slot.Shape = t.plain(plainShape{size: ref.Elem.Size})
	default:
		slot.Shape = t.of(ref.Elem)
	}
	return slot
}

func (t *shapeTable) plain(p plainShape) int {
	if _, ok := t.plains[p]; !ok {
		t.plains[p] = len(t.shapes)
		t.shapes = append(t.shapes, marshal.Shape{Size: p.size, Kinds: p.kinds})
	}
	return t.plains[p]
}

func (t *shapeTable) ofTypes(dynamic []ir.DynamicTypeInfo) (types []marshal.Type) {
	for _, d := range dynamic {
		types = append(types, marshal.Type{Name: d.Name, Shape: t.of(d.Layout), Direct: d.Direct})
	}
	return types
}

func (t *shapeTable) of(layout *ir.Layout) int {
	if len(layout.Slots) == 0 {
		return t.plain(plainShape{layout.Size, marshal.Kinds(layout.Kinds)})
	}
	if index, ok := t.byLayout[layout]; ok {
		return index
	}
	index := len(t.shapes)
	t.byLayout[layout] = index
	t.shapes = append(t.shapes, marshal.Shape{Size: layout.Size, Kinds: marshal.Kinds(layout.Kinds)})
	for _, s := range layout.Slots {
		var slot marshal.Slot
		if s.Ref != nil {
			slot = t.target(s.Ref, t.usage.ofWord(s.Ref))
		} else {
			slot = marshal.Slot{Kind: marshal.Array, Shape: t.of(s.Elem), Count: s.Count}
		}
		slot.Offset = s.Offset
		t.shapes[index].Slots = append(t.shapes[index].Slots, slot)
	}
	return index
}
