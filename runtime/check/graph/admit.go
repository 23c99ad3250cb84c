package graph

import (
	"context"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"
	"unsafe"
)

// admitFunc refuses a func whose effects are unknown. What a closure has captured cannot be seen, let alone copied.
func (w *walker) admitFunc(o *object, slot uintptr, f reflect.Value) {
	name := strings.ReplaceAll(runtime.FuncForPC(f.Pointer()).Name(), "%2e", ".")
	path, own, _ := strings.Cut(name, ".")
	standard := slices.Contains([]string{"math", "math/bits", "math/cmplx", "strings", "unicode"}, path) && !strings.Contains(own, ".")
	if !standard && !slices.Contains(w.conduct.Funcs, name) {
		w.obstruct("%s is the func %s, which may not be safe to call twice", o.path(slot), name)
	}
}

// admitMethods refuses a value in an interface if methods with unknown effects may be called on it.
func (w *walker) admitMethods(o *object, slot uintptr, held *shape) {
	t := held.Type
	if !w.conduct.Invokes || t.NumMethod() == 0 {
		return
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	switch {
	case slices.Contains(w.conduct.Types, t.PkgPath()+"."+name):
	case held.Implements(reflect.TypeFor[context.Context]()):
	case held.Implements(reflect.TypeFor[error]()) && (held.NumMethod() <= 2 || isForeign(t)):
	case slices.Contains(selfContained, t.PkgPath()):
	default:
		w.obstruct("%s holds a %s, whose methods may not be safe to call twice", o.path(slot), held)
	}
}

// selfContained are the standard packages whose methods change only what their operands lead to.
var selfContained = []string{"bufio", "bytes", "container/list", "hash/fnv", "image", "image/color", "math/rand", "math/rand/v2", "sort", "strings"}

type locker interface {
	TryLock() bool
	Unlock()
}

// patience is how long a mutex is waited for. The caller itself may be holding it.
const patience = 20 * time.Millisecond

// lockAll takes the mutexes in o, if the function would: others may then change even the fields that it names.
func (w *walker) lockAll(o *object) {
	if !w.conduct.Locks || w.shallow || w.obstacle != nil {
		return
	}
	o.visit(0, o.count, o.use, func(part *shape, at uintptr, u use) bool {
		if part.kind == pointer && part.elem().kind == mutex && u == named {
			w.lock(o, at, part.elem(), loadPointer(unsafe.Add(o.at, at)))
		} else if part.kind == mutex && u == named {
			w.lock(o, at, part, unsafe.Add(o.at, at))
		}
		return !part.flat
	})
}

func (w *walker) lock(o *object, slot uintptr, s *shape, p unsafe.Pointer) {
	if p == nil || w.held[p] != nil || w.obstacle != nil {
		return
	}
	m := reflect.NewAt(s.Type, p).Interface().(locker)
	for start := time.Now(); !m.TryLock(); runtime.Gosched() {
		if time.Since(start) > patience {
			w.obstruct("the mutex %s is held, so what it guards cannot be copied", o.path(slot))
			return
		}
	}
	w.held[p] = m
}

func (w *walker) unlockAll() {
	for _, m := range w.held {
		m.Unlock()
	}
}
