package marshal

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// typelinks lists the program's unnamed types. For each named type it has the pointer to it.
//
//go:linkname typelinks reflect.typelinks
func typelinks() (sections []unsafe.Pointer, offsets [][]int32)

// An iface is the layout of an interface value.
type iface struct{ first, data unsafe.Pointer }

// An itab starts what the first word of an interface with methods points to.
type itab struct{ static, dynamic unsafe.Pointer }

// typeAt returns the type that a descriptor describes.
func typeAt(descriptor unsafe.Pointer) reflect.Type {
	return reflect.TypeOf(*(*any)(unsafe.Pointer(&iface{first: descriptor})))
}

// descriptorOf is the inverse of typeAt.
func descriptorOf(t reflect.Type) unsafe.Pointer { return reflect.ValueOf(t).UnsafePointer() }

// A typeSet has, with each type, all those that it mentions.
type typeSet map[reflect.Type]bool

// add calls fresh for each type that t brings into the set.
func (s typeSet) add(t reflect.Type, fresh func(reflect.Type)) {
	if t == nil || s[t] {
		return
	}
	s[t] = true
	fresh(t)
	switch t.Kind() {
	case reflect.Map:
		s.add(t.Key(), fresh)
		fallthrough
	case reflect.Array, reflect.Chan, reflect.Pointer, reflect.Slice:
		s.add(t.Elem(), fresh)
	case reflect.Struct:
		for field := range t.Fields() {
			s.add(field.Type, fresh)
		}
	case reflect.Func:
		for _, part := range slices.AppendSeq(slices.Collect(t.Ins()), t.Outs()) {
			s.add(part, fresh)
		}
	}
}

// program finds the types of the running program by name.
var program struct {
	sync.Mutex
	waiting  []reflect.Type // registered, and not yet indexed
	indexed  typeSet        // nil until the first search
	byErased map[string][]reflect.Type
}

// Register lets the types of some values be found by name, even if only kernels make values of them.
func Register(values ...any) {
	program.Lock()
	defer program.Unlock()
	for _, v := range values {
		program.waiting = append(program.waiting, reflect.TypeOf(v))
	}
}

// predeclared mentions the types that every program has.
type predeclared func(bool, string, int, int8, int16, int32, int64, uint, uint8, uint16, uint32, uint64, uintptr,
	float32, float64, complex64, complex128, unsafe.Pointer, error, any, struct{})

// typesCalled returns the program's types that a name may mean.
func typesCalled(n *name) (found []reflect.Type) {
	program.Lock()
	defer program.Unlock()
	if program.indexed == nil {
		program.indexed, program.byErased = typeSet{}, map[string][]reflect.Type{}
		program.waiting = appendLinkedTypes(append(program.waiting, reflect.TypeFor[predeclared]()))
	}
	for _, t := range program.waiting {
		program.indexed.add(t, func(t reflect.Type) {
			erased := newName(spell(t)).erased
			program.byErased[erased] = append(program.byErased[erased], t)
		})
	}
	program.waiting = nil
	for _, t := range program.byErased[n.erased] {
		if n.mayMean(nameOfType(t)) {
			found = append(found, t)
		}
	}
	return found
}

//go:nocheckptr
func appendLinkedTypes(types []reflect.Type) []reflect.Type {
	sections, offsets := typelinks()
	for i, section := range sections {
		for _, offset := range offsets[i] {
			types = append(types, typeAt(unsafe.Add(section, offset)))
		}
	}
	return types
}
