package memory

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
)

// reached is the memory that some values lead to.
type reached struct {
	addresses spanSet
	empties   spanSet          // the addresses of empty slices and values, which only need a place on a device
	objects   []unsafe.Pointer // keep the addresses from being used again
	linkKinds marshal.Kinds    // of the pointers, slices, maps and the like that lie there
}

func (r *reached) add(more reached) {
	r.addresses.add(more.addresses)
	r.empties.add(more.empties)
	r.objects = append(r.objects, more.objects...)
	r.linkKinds |= more.linkKinds
}

// rootsOf returns a root for a copy of each value, and an error for each value that cannot reach any memory.
func rootsOf(values []any) (_ []marshal.Shape, roots []marshal.Root, err error) {
	const referring marshal.Kinds = 1<<reflect.Pointer | 1<<reflect.Slice | 1<<reflect.String
	types := marshal.Types{Use: marshal.Follow}
	for i, value := range values {
		v := reflect.ValueOf(value)
		switch {
		case !v.IsValid():
		case marshal.KindsOf(v.Type())&referring == 0:
			err = errors.Join(err, fmt.Errorf("gokernel.Keep: value %d, of type %s, cannot be kept; pass a slice, a pointer, or a struct or array that holds them", i+1, v.Type()))
		default:
			cell := reflect.New(v.Type())
			cell.Elem().Set(v)
			roots = append(roots, marshal.Root{Ptr: cell.UnsafePointer(), Hi: int64(v.Type().Size()), Shape: types.Shape(v.Type()), Use: marshal.Follow})
		}
	}
	return types.Shapes, roots, err
}

func reach(schema marshal.Schema, roots []marshal.Root) (reached, error) {
	return reachSome(schema, roots, func(extent) bool { return true })
}

// reachSome walks through all blocks, and returns those that are wanted.
func reachSome(schema marshal.Schema, roots []marshal.Root, wanted func(extent) bool) (r reached, err error) {
	image, err := marshal.Walk(schema, roots)
	if err != nil {
		return r, err
	}
	defer image.Release()
	for i, b := range image.Blocks() {
		switch e := extentOf(&b); {
		case b.MadeUp() || !wanted(e):
		case e.size == 0:
			r.empties.extend(e.addresses())
		default:
			r.addresses.extend(e.addresses())
			r.objects = append(r.objects, e.ptr)
			if !b.Rooted() { // a copy of a value, or memory that is kept already
				r.linkKinds |= image.Kinds(i) &^ marshal.Scalars
			}
		}
	}
	return r, nil
}

// adopt has each Kept keep what an image reaches from its memory. Keep itself cannot
// look behind interfaces and maps, which other goroutines may be changing, and
// stubs add objects to a graph.
func (t *keeper) adopt(schema marshal.Schema, image *marshal.Image) error {
	stray := func(b marshal.Block) bool { return !b.Rooted() && !b.MadeUp() && !t.hasSome(extentOf(&b)) }
	if !slices.ContainsFunc(image.Blocks(), stray) {
		return nil
	}
	var holders []marshal.Root
	for root := range image.Holders() {
		if t.addresses.covers(rangeOf(&root)) {
			holders = append(holders, root)
		}
	}
	for _, k := range t.keeps {
		roots := slices.DeleteFunc(slices.Clone(holders), func(root marshal.Root) bool { return !k.addresses.covers(rangeOf(&root)) })
		if len(roots) == 0 {
			continue
		}
		found, err := reach(withoutSpare(schema), roots)
		if err != nil {
			return err
		}
		found.objects = slices.DeleteFunc(found.objects, func(p unsafe.Pointer) bool { return k.addresses.meets(extent{ptr: p}.addresses()) })
		if len(found.addresses.minus(k.addresses))+len(found.empties.minus(k.empties)) > 0 {
			t.extend(k, found)
			if followsMaps(schema) {
				k.pinned.add(found)
			} else if k.adopted = true; !image.OnlyPointers() {
				k.remember(schema, roots)
			}
		}
	}
	return nil
}

func followsMaps(schema marshal.Schema) bool {
	return slices.ContainsFunc(schema.Shapes, func(shape marshal.Shape) bool {
		return slices.ContainsFunc(shape.Slots, func(slot marshal.Slot) bool { return slot.Kind == marshal.Map && slot.Use != 0 })
	})
}

// withoutSpare returns a schema that reaches no spare capacity, which may be somebody else's.
func withoutSpare(schema marshal.Schema) marshal.Schema {
	schema.Shapes = slices.Clone(schema.Shapes)
	for i := range schema.Shapes {
		slots := slices.Clone(schema.Shapes[i].Slots)
		for j := range slots {
			slots[j].Use &^= marshal.Spare
		}
		schema.Shapes[i].Slots = slots
	}
	return schema
}

func extentOf(b *marshal.Block) extent { return extent{b.Ptr, b.Size} }

// rangeOf is the addresses that a kernel may touch through a root.
func rangeOf(root *marshal.Root) span {
	start := int64(uintptr(root.Ptr))
	return span{Lo: start + root.Lo, Hi: start + root.Hi}
}
