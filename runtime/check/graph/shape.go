package graph

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gokernel/gokernel/runtime/plan"
)

// A shape is a type, as one function uses it.
type shape struct {
	reflect.Type
	kind   kind
	size   uintptr
	flat   bool    // it holds no pointer and no mutex
	fields []field // of a struct or mutex

	shapes *shapes
	inner  *shape // elem, once it has been asked for
}

type kind uint8

const (
	scalar kind = iota
	text
	pointer
	slice
	mapping
	boxed // an interface
	function
	handle // a pointer that is never followed: a channel, a file, a sentinel error
	array
	record
	mutex
)

type field struct {
	*shape
	name   string
	offset uintptr
	use    use
}

// A use says how much a function has to do with a part of a value.
type use uint8

const (
	named  use = iota
	idle       // it lies in a field that the function never names
	hidden     // it is the private state of a foreign type
)

// shapes makes each type's shape once.
type shapes struct {
	conduct *plan.Conduct
	known   map[reflect.Type]*shape
}

func newShapes(c *plan.Conduct) *shapes { return &shapes{c, map[reflect.Type]*shape{}} }

func (all *shapes) of(t reflect.Type) *shape {
	if s := all.known[t]; s != nil {
		return s
	}
	s := &shape{Type: t, kind: kindOf(t), size: t.Size(), shapes: all}
	all.known[t] = s
	switch s.kind {
	case scalar:
		s.flat = true
	case array:
		s.flat = s.elem().flat
	case record, mutex:
		for f := range t.Fields() {
			s.fields = append(s.fields, field{all.of(f.Type), f.Name, f.Offset, all.use(t, f.Name)})
		}
		s.flat = s.kind == record && !slices.ContainsFunc(s.fields, func(f field) bool { return !f.flat })
	}
	return s
}

func (all *shapes) use(t reflect.Type, name string) use {
	switch c := all.conduct; {
	case name == "_" || isForeign(t):
		return hidden
	case slices.Contains(c.Packages, t.PkgPath()) && !slices.Contains(c.Fields, name):
		return idle
	}
	return named
}

func kindOf(t reflect.Type) kind {
	switch t.Kind() {
	case reflect.String:
		return text
	case reflect.Pointer:
		if isForeign(t.Elem()) && !isMutex(t.Elem()) {
			return handle
		}
		return pointer
	case reflect.Slice:
		return slice
	case reflect.Map:
		return mapping
	case reflect.Interface:
		return boxed
	case reflect.Func:
		return function
	case reflect.Chan, reflect.UnsafePointer:
		return handle
	case reflect.Array:
		return array
	case reflect.Struct:
		if isMutex(t) {
			return mutex
		} else if isAtomicPointer(t) {
			return pointer
		}
		return record
	}
	return scalar
}

// elem is the shape of what s holds or points to. A map's is a struct of a key and a value.
func (s *shape) elem() *shape {
	if s.inner == nil {
		switch {
		case s.kind == mapping:
			s.inner = s.shapes.of(reflect.StructOf([]reflect.StructField{{Name: "Key", Type: s.Key()}, {Name: "Value", Type: s.Elem()}}))
		case isAtomicPointer(s.Type):
			s.inner = s.shapes.of(s.Field(0).Type.Elem().Elem()) // _ [0]*T
		default:
			s.inner = s.shapes.of(s.Elem())
		}
	}
	return s.inner
}

// visit calls f for count values of shape s that lie side by side at an offset, and for their parts where f says so.
func (s *shape) visit(at uintptr, count int, u use, f func(part *shape, at uintptr, u use) (descend bool)) {
	for i := 0; i < count && s.size > 0; i, at = i+1, at+s.size {
		if !f(s, at, u) {
			continue
		}
		if s.kind == array {
			s.elem().visit(at, s.Len(), u, f)
		}
		for _, part := range s.fields {
			part.visit(at+part.offset, 1, max(u, part.use), f)
		}
	}
}

func isMutex(t reflect.Type) bool {
	return t == reflect.TypeFor[sync.Mutex]() || t == reflect.TypeFor[sync.RWMutex]()
}

func isAtomicPointer(t reflect.Type) bool {
	return t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer[")
}

// foreignTrees are the packages whose values belong to the system or to Go's runtime.
var foreignTrees = []string{
	"context", "crypto/tls", "database/sql", "flag", "internal", "log", "net", "os", "plugin", "reflect",
	"regexp", "runtime", "syscall", "testing", "unique", "weak", "github.com/gokernel/gokernel/runtime/memory",
}

// isForeign reports whether a value of type t would not be the same thing at another address.
func isForeign(t reflect.Type) bool {
	switch path := t.PkgPath(); path {
	case "sync":
		return true
	case "errors":
		return t.Name() == "errorString"
	case "strings":
		return t.Name() == "Replacer" // it sets itself up once
	case "time":
		return slices.Contains([]string{"Location", "Ticker", "Timer"}, t.Name())
	case "github.com/gokernel/gokernel":
		return t.Name() == "Kept"
	default:
		return slices.ContainsFunc(foreignTrees, func(tree string) bool { return strings.HasPrefix(path+"/", tree+"/") })
	}
}
