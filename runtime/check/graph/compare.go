package graph

import (
	"fmt"
	"unsafe"
)

// A Difference is a part of a value that two worlds disagree on.
type Difference struct{ Path, Got, Want string }

// Leniency says which differences do not count. Those in the sign or payload of a NaN, or in a slice's capacity, never do.
type Leniency struct {
	Untouched bool // where the wanted run left the caller's memory as it was
	Blank     bool // where it left zeros in memory of its own making
	Overflow  bool // where it has the integer that amd64 makes of a float out of range

	// Near, if set, says whether two floats of this many bits may stand for each other.
	Near func(got, want float64, bits int) bool
}

// A pair is a place in two worlds.
type pair struct {
	*place
	got, want unsafe.Pointer
	before    unsafe.Pointer // nil if the runs made it
	use       use
}

type comparer struct {
	Leniency
	got, want *World
	found     *Difference

	pending []pair
	seen    map[[2]visit]bool
	twins   [2]map[visit]bool // the new objects of each world that have been paired
}

// Compare returns the first difference between two worlds of one snapshot, or nil: in what the arguments
// and package variables led to before the call, by the path that led there, and then in the results.
func Compare(got, want *World, l Leniency) *Difference {
	c := &comparer{Leniency: l, got: got, want: want, seen: map[[2]visit]bool{}, twins: [2]map[visit]bool{{}, {}}}
	for _, o := range want.objects {
		if r := want.regionOf(o.at, 1); o.table == nil && o.via != boxed && !r.sources.isConstant() {
			at := uintptr(o.at) - r.start()
			c.compare(pair{&o.place, unsafe.Add(got.homes[r.index].contents, at), unsafe.Add(want.homes[r.index].contents, at), unsafe.Add(r.before, at), o.use})
		}
	}
	for _, t := range want.tables {
		if !t.sources.isConstant() && c.found == nil {
			c.maps(&t.place, got.entries(t), want.entries(t))
			c.drain()
		}
	}
	for i, r := range want.Results {
		root := &place{shape: want.of(r.Value.Type()), count: 1, label: r.Name}
		c.compare(pair{place: root, got: got.Results[i].Value.Addr().UnsafePointer(), want: r.Value.Addr().UnsafePointer()})
	}
	return c.found
}

func (w *World) entries(t *table) entries {
	if t.sources.isShared() {
		return w.frozen[t]
	}
	return t.entriesOf(w.maps[t])
}

func (c *comparer) compare(p pair) {
	c.pending = append(c.pending, p)
	c.drain()
}

// drain compares the pending pairs, and the new objects that they lead to.
func (c *comparer) drain() {
	for next := 0; next < len(c.pending) && c.found == nil; next++ {
		p := c.pending[next]
		if p.flat && sameBytes(p.got, p.want, p.bytes()) {
			continue
		}
		p.visit(0, p.count, p.use, func(part *shape, at uintptr, u use) bool {
			got, want := unsafe.Add(p.got, at), unsafe.Add(p.want, at)
			if c.found != nil || u == hidden || part.flat && sameBytes(got, want, part.size) {
				return false
			}
			if part.isComposite() || u == idle && !part.flat || c.excuses(p, part, at) {
				return part.isComposite()
			}
			if how := c.leaf(leaf{part, p.place, at, got, want}); how != same {
				c.found = &Difference{p.path(at), part.show(got), part.show(want)}
				if how == elsewhere {
					c.found.Got += " that refers to another object"
				}
			}
			return false
		})
	}
	c.pending = c.pending[:0]
}

// excuses reports whether any difference in this part is to be overlooked.
func (c *comparer) excuses(p pair, part *shape, at uintptr) bool {
	want := unsafe.Add(p.want, at)
	if p.before == nil {
		return c.Blank && (p.parent != nil || p.isComposite()) && p.via != boxed && part.value(want).IsZero()
	}
	if !c.Untouched {
		return false
	}
	before := unsafe.Add(p.before, at)
	sameTarget := func(offset uintptr) bool {
		now, then := loadPointer(unsafe.Add(want, offset)), loadPointer(unsafe.Add(before, offset))
		return now == then || then != nil && c.want.origin(now) == then
	}
	switch part.kind {
	case scalar:
		return sameBytes(want, before, part.size)
	case text:
		return loadString(want) == loadString(before)
	case slice:
		return sameTarget(0) && loadHeader(want).len == loadHeader(before).len
	case boxed:
		return sameTarget(0) && sameTarget(word)
	}
	return sameTarget(0)
}

// maps pairs the values of two maps by their keys.
func (c *comparer) maps(m *place, got, want entries) {
	gots, wants := c.got.byKey(m.elem(), got), c.want.byKey(m.elem(), want)
	value := m.elem().fields[1]
	for _, key := range sortedKeys(gots, wants) {
		at := &place{shape: value.shape, count: 1, parent: m, label: "[" + key + "]"}
		switch g, w := gots[key], wants[key]; {
		case len(g) != len(w):
			c.found = &Difference{m.path(0) + at.label, entryCount(len(g)), entryCount(len(w))}
			return
		case len(g) == 1 && value.size > 0: // keys that are NaN or new pointers cannot be told apart
			c.pending = append(c.pending, pair{place: at, got: unsafe.Add(g[0], value.offset), want: unsafe.Add(w[0], value.offset)})
		}
	}
}

func entryCount(n int) string {
	switch n {
	case 0:
		return "absent"
	case 1:
		return "present"
	}
	return fmt.Sprintf("present %d times", n)
}
