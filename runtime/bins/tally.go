package bins

import (
	"reflect"
	"unsafe"
)

// A Tally is a histogram whose bins are the elements of a map. The map
// itself is never sent to a device, nor touched before the loop ends.
type Tally[K comparable, V any] struct {
	// Table is what a device accumulates into. It is nil if the map is, so that the first update panics.
	Table *Table[K, V]

	target map[K]V
	join   func(target map[K]V, key K, term V)
	shares []map[K]V // by worker
}

// A Table has the layout of its namesake in package device/runtime: the roots of trees of entries.
type Table[K comparable, V any] [1 << 12]*entry[K, V]

type entry[K comparable, V any] struct {
	value    V
	children [4]*entry[K, V]
	key      K
}

// NewTally describes the updates of target by the operator that join applies.
func NewTally[K comparable, V any](target map[K]V, join func(target map[K]V, key K, term V)) *Tally[K, V] {
	t := &Tally[K, V]{target: target, join: join}
	if target != nil {
		t.Table = new(Table[K, V])
	}
	return t
}

// Map identifies the map.
func (t *Tally[K, V]) Map() unsafe.Pointer { return reflect.ValueOf(t.target).UnsafePointer() }

// Exists reports whether the map is not nil.
func (t *Tally[K, V]) Exists() bool { return t.target != nil }

// Join joins a term to an element of the map.
func (t *Tally[K, V]) Join(key K, term V) { t.join(t.target, key, term) }

// Roots is the memory of the Table.
func (t *Tally[K, V]) Roots() Array {
	if t.Table == nil {
		return Array{}
	}
	return Array{unsafe.Pointer(t.Table), unsafe.Sizeof(*t.Table)}
}

// Start readies t for a run on the CPU.
func (t *Tally[K, V]) Start(run *Run) { t.shares = make([]map[K]V, run.Workers) }

// Share is a worker's own map, from each key that it has met to the result of that key's terms. It is nil if the Table is.
func (t *Tally[K, V]) Share(worker int) map[K]V {
	if t.shares[worker] == nil && t.target != nil {
		t.shares[worker] = map[K]V{}
	}
	return t.shares[worker]
}

// Merge joins what the workers have accumulated to the map.
func (t *Tally[K, V]) Merge() {
	for _, share := range t.shares {
		for key, term := range share {
			t.Join(key, term)
		}
	}
	t.shares = nil
}

// Collect joins what a device has accumulated to the map, and empties the Table.
// Entries cannot go back to a device, since they come without the spellings of their keys.
func (t *Tally[K, V]) Collect() {
	if t.Table == nil {
		return
	}
	for waiting := append([]*entry[K, V](nil), t.Table[:]...); len(waiting) > 0; {
		e := waiting[len(waiting)-1]
		if waiting = waiting[:len(waiting)-1]; e != nil {
			t.Join(e.key, e.value)
			waiting = append(waiting, e.children[:]...)
		}
	}
	clear(t.Table[:])
}
