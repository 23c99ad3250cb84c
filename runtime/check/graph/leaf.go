package graph

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// A leaf is a part of a pair that has no parts of its own.
type leaf struct {
	*shape
	in        *place
	slot      uintptr
	got, want unsafe.Pointer
}

type agreement uint8

const (
	same agreement = iota
	unequal
	elsewhere // both refer to something, but not to the same thing
)

func sameIf(equal bool) agreement {
	if equal {
		return same
	}
	return unequal
}

func (c *comparer) leaf(l leaf) agreement {
	switch l.kind {
	case scalar:
		return sameIf(c.scalars(l))
	case text:
		return sameIf(loadString(l.got) == loadString(l.want))
	case boxed:
		return c.interfaces(l)
	}
	got, want := loadPointer(l.got), loadPointer(l.want)
	count := 1
	if l.kind == slice {
		if count = loadHeader(l.want).len; loadHeader(l.got).len != count {
			return unequal
		}
	}
	switch {
	case got == nil || want == nil:
		return sameIf(got == want)
	case l.kind == function || l.kind == handle: // a stub has its own code for each func literal
		return same
	case count == 0 || l.kind != mapping && l.elem().size == 0:
		return same
	}
	return c.references(l, got, want, count)
}

// references compares pointers, slices and maps. The caller's objects are compared by
// themselves, so it is enough that both refer to the same one. New objects are followed.
func (c *comparer) references(l leaf, got, want unsafe.Pointer, count int) agreement {
	gotOrigin, wantOrigin := c.got.origin(got), c.want.origin(want)
	if gotOrigin != wantOrigin {
		return elsewhere
	}
	if gotOrigin != nil || got == want {
		return same
	}
	g, w := visit{at: got, shape: l.elem(), count: count}, visit{at: want, shape: l.elem(), count: count}
	if c.seen[[2]visit{g, w}] {
		return same
	}
	c.seen[[2]visit{g, w}] = true
	if l.kind != slice { // which new slices share an array depends on capacities
		if c.twins[0][g] || c.twins[1][w] {
			return elsewhere
		}
		c.twins[0][g], c.twins[1][w] = true, true
	}
	next := &place{shape: l.elem(), count: count, parent: l.in, slot: l.slot, via: l.kind}
	if l.kind == mapping {
		next.shape = l.shape
		c.maps(next, l.entriesOf(got), l.entriesOf(want))
	} else {
		c.pending = append(c.pending, pair{place: next, got: got, want: want})
	}
	return same
}

func (c *comparer) interfaces(l leaf) agreement {
	gotShape, got, direct := l.unbox(l.got)
	held, want, _ := l.unbox(l.want)
	if gotShape == nil || held == nil {
		return sameIf(gotShape == held)
	}
	gotErr, gotFails := l.value(l.got).Interface().(error)
	wantErr, wantFails := l.value(l.want).Interface().(error)
	switch {
	case gotFails && wantFails && (held.kind == handle || isForeign(held.Type)):
		return sameIf(fmt.Sprint(gotErr) == fmt.Sprint(wantErr)) // a device hands back copies of these
	case gotShape != held: // a stub has its own copy of each type that the function declares
		return sameIf(gotShape.String() == held.String())
	case direct:
		l.shape, l.got, l.want = held.word(), got, want
		return c.leaf(l)
	case got != want:
		c.pending = append(c.pending, pair{place: &place{shape: held, count: 1, parent: l.in, slot: l.slot, via: boxed}, got: got, want: want})
	}
	return same
}

func (c *comparer) scalars(l leaf) bool {
	gots, n := l.floats(l.got)
	if n == 0 {
		return sameBytes(l.got, l.want, l.size) || c.Overflow && isOverflow(l.value(l.want))
	}
	wants, _ := l.floats(l.want)
	for i, want := range wants[:n] {
		got := gots[i]
		equal := math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want)
		if !equal && (c.Near == nil || !c.Near(got, want, l.Bits()/n)) {
			return false
		}
	}
	return true
}

func isOverflow(v reflect.Value) bool {
	return v.CanInt() && (v.Int() == math.MinInt64 || v.Int() == math.MinInt32) || v.CanUint() && v.Uint() == 1<<63
}

// floats returns the n floats that the value at p consists of, if it is a float or a complex number.
//
//go:norace
func (s *shape) floats(p unsafe.Pointer) (parts [2]float64, n int) {
	switch s.Kind() {
	case reflect.Float32:
		return [2]float64{float64(*(*float32)(p))}, 1
	case reflect.Float64:
		return [2]float64{*(*float64)(p)}, 1
	case reflect.Complex64:
		z := complex128(*(*complex64)(p))
		return [2]float64{real(z), imag(z)}, 2
	case reflect.Complex128:
		return *(*[2]float64)(p), 2
	}
	return parts, 0
}

// byKey groups a map's entries by the spelling of their keys.
func (w *World) byKey(entry *shape, e entries) map[string][]unsafe.Pointer {
	groups := map[string][]unsafe.Pointer{}
	for i := range uintptr(e.count) {
		p := unsafe.Add(e.data, i*entry.size)
		key := entry.fields[0].key(p, w.origin)
		groups[key] = append(groups[key], p)
	}
	return groups
}

// sortedKeys puts shorter keys first, which is the order of natural numbers.
func sortedKeys(a, b map[string][]unsafe.Pointer) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.SortFunc(keys, func(x, y string) int { return cmp.Or(len(x)-len(y), cmp.Compare(x, y)) })
	return slices.Compact(keys)
}
