package graph

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/runtime/plan"
)

// A Root is a named variable.
type Root struct {
	Name  string
	Value reflect.Value // addressable
}

// A source is a kind of root. They are bits, since several may lead to one object.
type source uint8

const (
	argument     source = 1 << iota
	readVariable        // a package variable through which nothing is written
	lentVariable
)

// An object is a place in the caller's memory.
type object struct {
	place
	at     unsafe.Pointer
	source source
	use    use
	spare  bool   // it is beyond the length of its slice
	table  *table // the map that it is a value of
}

// A table is one of the caller's maps.
type table struct {
	place
	at      unsafe.Pointer
	sources source
	entries entries
}

type visit struct {
	at     unsafe.Pointer
	shape  *shape
	count  int
	source source
	use    use
}

// A walker lists what a function can reach, nearest first.
type walker struct {
	*shapes
	objects  []*object
	tables   []*table
	obstacle error // the first reason found why the function must not run on a copy

	shallow bool // maps are not entered, since other goroutines may be writing them
	seen    map[visit]bool
	tableAt map[unsafe.Pointer]*table
	spares  []*object
	arrays  []*object // each slice together with its spare capacity, which must stay in one piece
	held    map[unsafe.Pointer]locker
}

func newWalker(c *plan.Conduct) *walker {
	return &walker{shapes: newShapes(c), seen: map[visit]bool{}, tableAt: map[unsafe.Pointer]*table{}, held: map[unsafe.Pointer]locker{}}
}

// walk starts from the arguments and the package variables.
func (w *walker) walk(args []Root) {
	for _, arg := range args {
		w.from(arg, argument)
	}
	if w.conduct.Variables != nil {
		for _, v := range w.conduct.Variables.List() {
			source := readVariable
			if v.Lent {
				source = lentVariable
			}
			w.from(Root{v.Name, reflect.ValueOf(v.Pointer).Elem()}, source)
		}
	}
	w.addSpares()
}

func (w *walker) from(r Root, s source) {
	w.explore(&object{place: place{shape: w.of(r.Value.Type()), count: 1, label: r.Name}, at: r.Value.Addr().UnsafePointer(), source: s})
}

// addSpares comes last, so that a path goes through spare capacity only if it must. The rows
// of a matrix often all have room up to its end, so each takes only what no other has.
func (w *walker) addSpares() {
	type end struct {
		at     uintptr
		shape  *shape
		source source
	}
	covered := map[end]int{}
	for i := 0; i < len(w.spares); i++ {
		o := w.spares[i]
		e, whole := end{uintptr(o.at) + o.bytes(), o.shape, o.source}, o.count
		if o.count -= covered[e]; o.count > 0 {
			covered[e] = whole
			w.explore(o)
		}
	}
}

func (w *walker) explore(first *object) {
	next := len(w.objects)
	for w.add(first); next < len(w.objects); next++ {
		if o := w.objects[next]; !o.flat {
			w.lockAll(o)
			o.visit(0, o.count, o.use, func(part *shape, at uintptr, u use) bool {
				if !part.flat && u != hidden {
					w.follow(o, part, at, unsafe.Add(o.at, at), u)
				}
				return !part.flat
			})
		}
	}
}

func (w *walker) add(o *object) {
	if v := (visit{o.at, o.shape, o.count, o.source, o.use}); o.bytes() > 0 && !w.seen[v] {
		w.seen[v] = true
		w.objects = append(w.objects, o)
	}
}

// follow adds what the part at p leads to. Slot is its offset in o.
func (w *walker) follow(o *object, part *shape, slot uintptr, p unsafe.Pointer, u use) {
	// Numbers are safe to copy whoever is changing them, and show if an edit has come to use the field.
	if u == idle && (o.source != argument || part.kind != pointer && part.kind != slice || !part.elem().flat) {
		return
	}
	child := func(s *shape, at unsafe.Pointer, count int) *object {
		return &object{place: place{shape: s, count: count, parent: &o.place, slot: slot, via: part.kind}, at: at, source: o.source, use: u}
	}
	if part.isComposite() || part.kind == text || loadPointer(p) == nil {
		return
	}
	switch part.kind {
	case pointer:
		w.add(child(part.elem(), loadPointer(p), 1))
	case slice:
		h := loadHeader(p)
		w.add(child(part.elem(), h.data, h.len))
		if w.conduct.Reslices && u == named && h.cap > h.len && part.elem().size > 0 {
			rest := child(part.elem(), unsafe.Add(h.data, part.elem().size*uintptr(h.len)), h.cap-h.len)
			rest.first, rest.spare = h.len, true
			w.spares, w.arrays = append(w.spares, rest), append(w.arrays, child(part.elem(), h.data, h.cap))
		}
	case mapping:
		if !w.shallow && w.obstacle == nil {
			w.enter(child(part, loadPointer(p), 1))
		}
	case boxed:
		if held, at, direct := part.unbox(p); held != nil {
			w.admitMethods(o, slot, held)
			if direct {
				w.follow(o, held.word(), slot, at, u)
			} else if !held.flat {
				w.add(child(held, at, 1))
			}
		}
	case function:
		w.admitFunc(o, slot, part.value(p))
	case handle:
		if part.Kind() == reflect.UnsafePointer {
			w.obstruct("%s is an unsafe.Pointer, which cannot be followed", o.path(slot))
		}
	}
}

// word is the pointer that a direct value consists of.
func (s *shape) word() (leaf *shape) {
	s.visit(0, 1, named, func(part *shape, _ uintptr, _ use) bool {
		leaf = part
		return true
	})
	return leaf
}

// enter adds a map, and its keys and values.
func (w *walker) enter(m *object) {
	t := w.tableAt[m.at]
	if t == nil {
		t = &table{place: m.place, at: m.at, entries: m.entriesOf(m.at)}
		w.tableAt[m.at], w.tables = t, append(w.tables, t)
	}
	if t.sources&m.source != 0 {
		return
	}
	t.sources |= m.source
	entry := t.elem()
	for i := 0; i < t.entries.count && !entry.flat; i++ {
		at := unsafe.Add(t.entries.data, entry.size*uintptr(i))
		key := entry.fields[0].key(at, func(p unsafe.Pointer) unsafe.Pointer { return p })
		for j, label := range []string{fmt.Sprintf("(key %s)", key), "[" + key + "]"} {
			if f := entry.fields[j]; !f.flat {
				w.add(&object{place: place{shape: f.shape, count: 1, parent: &t.place, label: label}, at: unsafe.Add(at, f.offset), source: m.source, table: t})
			}
		}
	}
}

func (w *walker) obstruct(format string, args ...any) {
	if w.obstacle == nil {
		w.obstacle = fmt.Errorf(format, args...)
	}
}
