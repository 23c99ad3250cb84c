package runtime

import (
	"math/bits"
	"sync/atomic"
)

// A Table stands for a map that all iterations accumulate into. Package bins
// has the same layout, and merges the entries into the map afterwards.
//
// It is a tree in which a key's hash spells the way to its entry. Entries never
// move, and one compare-and-swap adds each, so no thread waits for another and
// nothing has to be sized beforehand.
type Table[K comparable, V any] [1 << rootBits]atomic.Pointer[TableEntry[K, V]]

// A TableEntry is a key and the result of its terms so far.
type TableEntry[K comparable, V any] struct {
	Value    V // apart from the key, since a narrow one is updated with the word around it
	children [1 << childBits]atomic.Pointer[TableEntry[K, V]]
	key      K
}

const (
	rootBits  = 12
	childBits = 2
)

// Entry finds the entry to whose Value term has to be joined. There is none if term is the first for its key, and has become that Value.
func (t *Table[K, V]) Entry(key K, term V) (e *TableEntry[K, V], ok bool) {
	if t == nil {
		panic(plainError("assignment to entry in nil map"))
	}
	hash := hashOf(key, false)
	if holdsNaN(key) {
		hash = mixWord(hash, uint64(self().iteration)) // it is never found, so keep it from making one long chain with its like
	}
	way := bits.RotateLeft64(hash*hashMultiplier, rootBits)
	var fresh *TableEntry[K, V]
	for link := &t[way%(1<<rootBits)]; ; {
		if e = link.Load(); e == nil {
			if fresh == nil {
				fresh = &TableEntry[K, V]{Value: term, key: key}
			}
			if link.CompareAndSwap(nil, fresh) {
				self().escaped = true // a link in the heap does not say so itself
				return nil, false
			}
			e = link.Load()
		}
		if e.key == key {
			return e, true
		}
		way = bits.RotateLeft64(way, childBits)
		link = &e.children[way%(1<<childBits)]
	}
}
