package marshal

import (
	"slices"
	"sync"
	"unsafe"
)

// This file finds the slices and pointers that a variable holds, without the walk over all that they lead to.

// What lies beyond these limits counts as data, like the rows of a [][]T.
const (
	maxNearArray = 16 // elements of an array
	maxNearSlots = 64 // slots that are read for one root
)

// A Referent is the memory that a Slot points to, up to a slice's length.
type Referent struct {
	Ptr  unsafe.Pointer
	Size int64
	Slot *Slot
	Use  Use // the Slot's, or that of the interface around it
}

// Nearby visits the referents of the followed slots in a root of one element, and of those that pointers and
// interfaces lead on to. It enters neither slices nor maps, nor a shape that it is in already, as in a list or tree.
// It calls claim for the bytes that it is about to read.
func (s *Schema) Nearby(root Root, claim func(p unsafe.Pointer, size int64) error, visit func(Referent)) error {
	n := nearby{Schema: s, claim: claim, visit: visit}
	return n.enter(root, nil)
}

type nearby struct {
	*Schema
	claim func(p unsafe.Pointer, size int64) error
	visit func(Referent)
	slots int // that have been read
}

// A trail is the shapes that a search is in.
type trail struct {
	shape int
	outer *trail
}

func (t *trail) has(shape int) bool { return t != nil && (t.shape == shape || t.outer.has(shape)) }

func (n *nearby) enter(r Root, outer *trail) (err error) {
	here, slots := &trail{r.Shape, outer}, n.Shapes[r.Shape].Slots
	for i := 0; i < len(slots) && err == nil && n.slots < maxNearSlots; i++ {
		switch slot := &slots[i]; {
		case slot.Kind == Array && slot.Count <= maxNearArray:
			for k := int64(0); k < slot.Count && err == nil; k++ {
				at := slot.Offset + k*n.Shapes[slot.Shape].Size
				err = n.enter(Root{Ptr: unsafe.Add(r.Ptr, at), Lo: r.Lo - at, Hi: r.Hi - at, Shape: slot.Shape}, here)
			}
		case slot.Use != 0 && r.Lo <= slot.Offset && slot.Offset < r.Hi && (slot.Kind == Pointer || slot.Kind == Slice || slot.Kind == Interface):
			n.slots++
			word := unsafe.Add(r.Ptr, slot.Offset)
			if err = n.claim(word, slot.size()); err == nil {
				err = n.follow(word, slot, slot.Use, here)
			}
		}
	}
	return err
}

// follow may read a slot that the loop never reaches, and that another goroutine is thus free to use.
//
//go:norace
func (n *nearby) follow(word unsafe.Pointer, slot *Slot, use Use, here *trail) error {
	p := *(*unsafe.Pointer)(word)
	switch {
	case p == nil, slot.Kind != Interface && here.has(slot.Shape):
	case slot.Kind == Slice:
		n.visit(Referent{p, int64(*(*int)(unsafe.Add(word, wordSize))) * n.Shapes[slot.Shape].Size, slot, use})
	case slot.Kind == Pointer:
		n.visit(Referent{p, n.Shapes[slot.Shape].Size, slot, use})
		return n.enter(Root{Ptr: p, Hi: n.Shapes[slot.Shape].Size, Shape: slot.Shape}, here)
	case slot.Kind == Interface:
		data := unsafe.Add(word, wordSize)
		switch listed := n.listedAs(dynamicDescriptor(slot, p)); {
		case listed == nil:
		case listed.Direct:
			return n.follow(data, n.soleSlot(listed.Shape), use, here)
		case !here.has(listed.Shape):
			return n.enter(Root{Ptr: *(*unsafe.Pointer)(data), Hi: n.Shapes[listed.Shape].Size, Shape: listed.Shape}, here)
		}
	}
	return nil
}

var listings sync.Map // from a listing to a *Type, which may be nil

// A listing is one of the host's types, and the first of the Types among which it is sought.
type listing struct {
	descriptor unsafe.Pointer
	first      *Type
}

// listedAs finds one of the Types that has the name and layout of a type of the host, or is nil.
func (s *Schema) listedAs(descriptor unsafe.Pointer) *Type {
	if len(s.Types) == 0 {
		return nil
	}
	key := listing{descriptor, &s.Types[0]}
	if listed, ok := listings.Load(key); ok {
		return listed.(*Type)
	}
	t := typeAt(descriptor)
	var found *Type
	if i := slices.IndexFunc(s.Types, func(l Type) bool { return parseName(l.Name).mayMean(nameOfType(t)) && s.fits(t, &l) }); i >= 0 {
		found = &s.Types[i]
	}
	listings.Store(key, found)
	return found
}
