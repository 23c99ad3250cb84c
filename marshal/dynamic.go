package marshal

import (
	"reflect"
	"slices"
	"unsafe"
)

// dynamicTypes pairs the host's types with their numbers in the other address space.
type dynamicTypes struct {
	byNumber map[uint64]reflect.Type
	byType   map[reflect.Type]uint64
	numbers  map[unsafe.Pointer]uint64 // of the first words that were sent
	firsts   map[typeIn]unsafe.Pointer
	byName   map[string]reflect.Type // what goType found without a test
	known    typeSet                 // of Schema.Known, once that is needed
}

// A typeIn is a dynamic type in one interface type.
type typeIn struct {
	number uint64
	static string
}

func (d *dynamicTypes) init() {
	if d.byNumber == nil {
		d.byNumber, d.byType = map[uint64]reflect.Type{}, map[reflect.Type]uint64{}
		d.byName = map[string]reflect.Type{}
		d.numbers, d.firsts = map[unsafe.Pointer]uint64{}, map[typeIn]unsafe.Pointer{}
	}
}

// isListed reports whether a type's number is that of one of the Types, and so neither 0 nor foreign.
func (m *Image) isListed(number uint64) bool { return number-1 < uint64(len(m.schema.Types)) }

// typeNumber returns what stands for the first word of an interface that is not nil.
func (m *Image) typeNumber(slot *Slot, first unsafe.Pointer) (uint64, error) {
	d := &m.dynamic
	if number, ok := d.numbers[first]; ok {
		return number, nil
	}
	d.init()
	t := typeAt(dynamicDescriptor(slot, first))
	number, ok := d.byType[t]
	if !ok {
		var err error
		if number, err = m.numberAfresh(t); err != nil {
			return 0, err
		}
		d.byType[t], d.byNumber[number] = number, t
	}
	d.numbers[first] = number
	if !parseName(slot.Type).inexact {
		d.firsts[typeIn{number, slot.Type}] = first
	}
	return number, nil
}

// dynamicDescriptor is that of the type which the first word of an interface stands for.
func dynamicDescriptor(slot *Slot, first unsafe.Pointer) unsafe.Pointer {
	if slot.Type == Any {
		return first
	}
	return (*itab)(first).dynamic
}

// numberAfresh finds a type among the Types, or else makes it foreign.
func (m *Image) numberAfresh(t reflect.Type) (number uint64, err error) {
	host := nameOfType(t)
	for i := range m.schema.Types {
		listed := &m.schema.Types[i]
		n := parseName(listed.Name)
		if !n.mayMean(host) || n.inexact && !m.schema.fits(t, listed) {
			continue
		}
		if number != 0 || !m.schema.fits(t, listed) || m.dynamic.byNumber[uint64(i+1)] != nil {
			return 0, ambiguous(host)
		}
		number = uint64(i + 1)
		if n.inexact { // t may be a namesake that the kernel has never heard of
			if meant, _ := m.listedType(listed); meant != t {
				return 0, ambiguous(host)
			}
		}
	}
	if number == 0 {
		number = m.foreign.number(&m.schema, "type "+t.String())
	}
	return number, nil
}

func ambiguous(n *name) error {
	return unfit("several types are called %s, and a device cannot tell them apart; declare it outside functions, under a name of its own", n.text)
}

// fits reports whether values of t have the layout of a Type.
func (s *Schema) fits(t reflect.Type, listed *Type) bool {
	shape := &s.Shapes[listed.Shape]
	if int64(t.Size()) != shape.Size || isDirect(t) != listed.Direct {
		return false
	}
	return slices.Equal(appendSlotOffsets(nil, t, 0), slotOffsets(shape))
}

func slotOffsets(shape *Shape) (offsets []int64) {
	for _, slot := range shape.Slots {
		offsets = append(offsets, slot.Offset)
	}
	return offsets
}

func appendSlotOffsets(offsets []int64, t reflect.Type, at int64) []int64 {
	switch {
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			offsets = appendSlotOffsets(offsets, field.Type, at+int64(field.Offset))
		}
	case holdsPointers(t):
		offsets = append(offsets, at)
	}
	return offsets
}

// listedType finds the host's type for one of the Types.
func (m *Image) listedType(listed *Type) (reflect.Type, error) {
	fits := func(t reflect.Type) bool { return m.schema.fits(t, listed) }
	t, err := m.goType(listed.Name, fits)
	if err != nil {
		return nil, err
	}
	for i := range m.schema.Types {
		if other := &m.schema.Types[i]; other != listed && other.Name == listed.Name && m.schema.fits(t, other) {
			return nil, ambiguous(parseName(listed.Name))
		}
	}
	return t, nil
}

// goType finds the one type of a Name that fits, if there is such a test.
func (m *Image) goType(text string, fits func(reflect.Type) bool) (reflect.Type, error) {
	if t := m.dynamic.byName[text]; t != nil && fits == nil {
		return t, nil
	}
	n := parseName(text)
	found := slices.DeleteFunc(typesCalled(n), func(t reflect.Type) bool { return fits != nil && !fits(t) })
	if len(found) == 0 {
		return nil, unfit("the program has no description of type %s, so its values cannot leave a device; declare it outside functions, or keep such values out of interfaces", n.text)
	}
	if len(found) > 1 {
		known := m.knownTypes()
		found = slices.DeleteFunc(found, func(t reflect.Type) bool { return !known[t] })
	}
	if len(found) != 1 {
		return nil, ambiguous(n)
	}
	if fits == nil {
		m.dynamic.init()
		m.dynamic.byName[text] = found[0]
	}
	return found[0], nil
}

func (m *Image) knownTypes() typeSet {
	d := &m.dynamic
	if d.known == nil {
		d.known = typeSet{}
		for _, v := range m.schema.Known {
			d.known.add(reflect.TypeOf(v), func(reflect.Type) {})
		}
	}
	return d.known
}

// firstWord is the inverse of typeNumber. Interfaces are equal only if they have the very same first word.
func (m *Image) firstWord(slot *Slot, number uint64) (unsafe.Pointer, error) {
	d, key := &m.dynamic, typeIn{number, slot.Type}
	if first, ok := d.firsts[key]; ok {
		return first, nil
	}
	d.init()
	t, err := m.numberedType(number)
	if err != nil {
		return nil, err
	}
	first := descriptorOf(t)
	if slot.Type != Any {
		static, err := m.goType(slot.Type, func(i reflect.Type) bool { return i.Kind() == reflect.Interface && t.Implements(i) })
		if err != nil {
			return nil, err
		}
		cell := reflect.New(static)
		cell.Elem().Set(reflect.Zero(t))
		first = (*iface)(cell.UnsafePointer()).first
	}
	d.firsts[key] = first
	return first, nil
}

func (m *Image) numberedType(number uint64) (t reflect.Type, err error) {
	if t = m.dynamic.byNumber[number]; t != nil {
		return t, nil
	}
	if !m.isListed(number) {
		return nil, stray(number)
	}
	if t, err = m.listedType(&m.schema.Types[number-1]); err == nil {
		m.dynamic.byNumber[number] = t
	}
	return t, err
}

// dataSlot describes the second word of an interface whose dynamic type has a number.
func (m *Image) dataSlot(slot *Slot, number uint64) Slot {
	if !m.isListed(number) {
		return Slot{Kind: Opaque, Use: slot.Use}
	}
	listed := &m.schema.Types[number-1]
	if !listed.Direct {
		return Slot{Kind: Pointer, Shape: listed.Shape, Use: slot.Use & Follow}
	}
	data := *m.schema.soleSlot(listed.Shape)
	data.Use = slot.Use
	return data
}

// soleSlot is the pointer that a value of a Direct type consists of.
func (s *Schema) soleSlot(shape int) *Slot {
	slot := &s.Shapes[shape].Slots[0]
	for slot.Kind == Array {
		slot = &s.Shapes[slot.Shape].Slots[0]
	}
	return slot
}
