package graph

import (
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
)

const word = unsafe.Sizeof(uintptr(0))

//go:norace
func loadPointer(p unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(p) }

func storePointer(p, value unsafe.Pointer) { *(*unsafe.Pointer)(p) = value }

// A header is a slice of any type.
type header struct {
	data     unsafe.Pointer
	len, cap int
}

//go:norace
func loadHeader(p unsafe.Pointer) header { return *(*header)(p) }

//go:norace
func loadString(p unsafe.Pointer) string { return *(*string)(p) }

// A box is an interface value of any type.
type box struct{ tag, data unsafe.Pointer }

//go:norace
func loadBox(p unsafe.Pointer) box { return *(*box)(p) }

//go:norace
func sameBytes(a, b unsafe.Pointer, size uintptr) bool {
	return unsafe.String((*byte)(a), size) == unsafe.String((*byte)(b), size)
}

func copyBytes(dst, src unsafe.Pointer, size uintptr) {
	marshal.Copy(unsafe.Slice((*byte)(dst), size), unsafe.Slice((*byte)(src), size))
}

// allocate makes count zero values.
func (s *shape) allocate(count int) unsafe.Pointer {
	if count == 1 {
		return reflect.New(s.Type).UnsafePointer()
	}
	return reflect.MakeSlice(reflect.SliceOf(s.Type), count, count).UnsafePointer()
}

// copy is assignment of count values. It stores pointers as pointers, for the garbage collector's sake.
func (s *shape) copy(dst, src unsafe.Pointer, count int) {
	if s.flat {
		copyBytes(dst, src, s.size*uintptr(count))
		return
	}
	s.visit(0, count, named, func(part *shape, at uintptr, _ use) bool {
		to, from := unsafe.Add(dst, at), unsafe.Add(src, at)
		switch {
		case part.flat:
			part.copy(to, from, 1)
		case part.isComposite():
			return true
		case part.kind == text:
			*(*string)(to) = loadString(from)
		case part.kind == slice:
			*(*header)(to) = loadHeader(from)
		case part.kind == boxed:
			*(*box)(to) = loadBox(from)
		default:
			storePointer(to, loadPointer(from))
		}
		return false
	})
}

func (s *shape) isComposite() bool { return s.kind == array || s.kind == record || s.kind == mutex }

// value is a copy of the value at p.
func (s *shape) value(p unsafe.Pointer) reflect.Value {
	cell := reflect.New(s.Type)
	s.copy(cell.UnsafePointer(), p, 1)
	return cell.Elem()
}

// unbox finds what the interface value at p holds, which is nothing if the shape is nil.
// A value that is itself a pointer lies in the interface, and is direct.
func (s *shape) unbox(p unsafe.Pointer) (held *shape, at unsafe.Pointer, direct bool) {
	v := s.value(p)
	if v.IsNil() {
		return nil, nil, false
	}
	t := v.Elem().Type()
	zero := reflect.Zero(t).Interface()
	if loadBox(unsafe.Pointer(&zero)).data == nil {
		return s.shapes.of(t), unsafe.Add(p, word), true
	}
	return s.shapes.of(t), loadBox(v.Addr().UnsafePointer()).data, false
}

// entries are a map's keys and values, side by side.
type entries struct {
	data  unsafe.Pointer
	count int
}

func (s *shape) asMap(m unsafe.Pointer) reflect.Value { return s.value(unsafe.Pointer(&m)) }

func (s *shape) entriesOf(m unsafe.Pointer) entries {
	v := s.asMap(m)
	list := reflect.MakeSlice(reflect.SliceOf(s.elem().Type), v.Len(), v.Len())
	for i, it := 0, v.MapRange(); i < list.Len() && it.Next(); i++ {
		list.Index(i).Field(0).SetIterKey(it)
		list.Index(i).Field(1).SetIterValue(it)
	}
	return entries{list.UnsafePointer(), list.Len()}
}

// fill makes these the only entries of the map m.
func (s *shape) fill(m unsafe.Pointer, e entries) {
	v := s.asMap(m)
	v.Clear()
	for _, entry := range reflect.SliceAt(s.elem().Type, e.data, e.count).Seq2() {
		v.SetMapIndex(entry.Field(0), entry.Field(1))
	}
}
