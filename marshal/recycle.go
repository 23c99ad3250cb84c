package marshal

import (
	"sync"
	"weak"
)

// A Recycler hands out values that were given back, until the garbage collector takes them.
// A sync.Pool would mostly miss: its user moves to another processor whenever it waits for helpers.
type Recycler[T any] struct {
	mu   sync.Mutex
	idle []weak.Pointer[T]
}

// Get returns a value that was given back, or else a new one.
func (r *Recycler[T]) Get() *T {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.idle) > 0 {
		last := len(r.idle) - 1
		v := r.idle[last].Value()
		if r.idle = r.idle[:last]; v != nil {
			return v
		}
	}
	return new(T)
}

// Put gives a value back.
func (r *Recycler[T]) Put(v *T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle = append(r.idle, weak.Make(v))
}
