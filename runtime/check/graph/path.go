package graph

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// A place is values that lie side by side, and the way to them from a name.
type place struct {
	*shape
	count int

	parent *place
	slot   uintptr // the offset, in the parent, of what leads here
	via    kind    // the kind of that
	label  string  // the name, if there is no parent; the key, for a map's value
	first  int     // the index of the first value in its slice
}

func (p *place) bytes() uintptr { return p.size * uintptr(p.count) }

// maxSteps is as many pointers as a path shows.
const maxSteps = 12

// path spells the part of p that lies at an offset, as in staff[257].Paid.
func (p *place) path(at uintptr) string {
	var steps []string
	stars := ""
	for ; p != nil; p, at = p.parent, p.slot {
		step := p.label + p.part(at%max(p.size, 1))
		if p.via == slice {
			step = fmt.Sprintf("[%d]%s", p.first+int(at/p.size), step)
		}
		if step != "" {
			steps = append(steps, step)
		} else if steps == nil && p.via == pointer {
			stars += "*"
		}
	}
	slices.Reverse(steps)
	if extra := len(steps) - maxSteps; extra > 1 {
		steps = slices.Replace(steps, maxSteps/2, maxSteps/2+extra, fmt.Sprintf("…(%d more)…", extra))
	}
	return stars + strings.Join(steps, "")
}

// part spells the fields and indexes that lead to an offset.
func (s *shape) part(at uintptr) string {
	if s.kind == array && s.size > 0 {
		return fmt.Sprintf("[%d]%s", at/s.elem().size, s.elem().part(at%s.elem().size))
	}
	for _, f := range s.fields {
		if s.kind == record && f.offset <= at && at < f.offset+f.size {
			return "." + f.name + f.part(at-f.offset)
		}
	}
	return ""
}

// show spells the value at p for a message.
func (s *shape) show(p unsafe.Pointer) string {
	switch v := s.value(p); s.kind {
	case scalar:
		return fmt.Sprint(number(v))
	case text:
		return fmt.Sprintf("%.200q", v.String())
	case slice:
		if !v.IsNil() {
			return fmt.Sprint("a slice of length ", v.Len())
		}
	case boxed:
		if err, ok := v.Interface().(error); ok {
			return fmt.Sprintf("the error %.200q", fmt.Sprint(err))
		} else if held, at, _ := s.unbox(p); held != nil && (held.kind == scalar || held.kind == text) {
			return fmt.Sprintf("%s(%s)", held, held.show(at))
		} else if held != nil {
			return "a " + held.String()
		}
	default:
		if loadPointer(p) != nil {
			return "a " + s.String()
		}
	}
	return "nil"
}

// number is a scalar without its type's methods, which are the user's code.
func number(v reflect.Value) any {
	switch {
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.Kind() == reflect.Float32:
		return float32(v.Float())
	case v.CanFloat():
		return v.Float()
	case v.CanComplex():
		return v.Complex()
	}
	return v.Bool()
}

// key spells a map's key, alike in all worlds. A pointer counts as the address of its original.
func (s *shape) key(p unsafe.Pointer, origin func(unsafe.Pointer) unsafe.Pointer) string {
	var parts []string
	s.visit(0, 1, named, func(part *shape, at uintptr, u use) bool {
		q := unsafe.Add(p, at)
		switch {
		case part.isComposite() || u == hidden:
			return true
		case part.kind == text:
			parts = append(parts, fmt.Sprintf("%q", loadString(q)))
		case part.kind == boxed:
			if held, at, _ := part.unbox(q); held != nil {
				parts = append(parts, fmt.Sprintf("%s(%s)", held, held.key(at, origin)))
			} else {
				parts = append(parts, "nil")
			}
		case part.kind != scalar:
			parts = append(parts, fmt.Sprint(origin(loadPointer(q))))
		default:
			if v := part.value(q); v.CanFloat() && math.Abs(v.Float()) == 0 {
				parts = append(parts, "0")
			} else {
				parts = append(parts, fmt.Sprint(number(v)))
			}
		}
		return false
	})
	if s.isComposite() {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return parts[0]
}
