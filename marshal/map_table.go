package marshal

import (
	"reflect"
	"sync"
	"unsafe"
)

// A table has the layout of a Map of package device/runtime, which explains it.
type table struct {
	count      int
	used, free int32
	links      []link
	entries    header
}

type link struct {
	hash       uint32
	next, head int32
}

// holds reports whether the entry at index i exists.
func (t *table) holds(i int) bool { return i < int(t.used) && t.links[i].next >= 0 }

// enter puts the entry at index i in its bucket.
func (t *table) enter(i int, hash uint32) {
	l, head := &t.links[i], &t.links[int(hash)&(len(t.links)-1)].head
	l.hash, l.next, *head = hash, *head, int32(i+1)
}

// An entryType describes the entries of the tables for one type of map.
type entryType struct {
	slice     reflect.Type
	size      int
	keyOffset int
	key       hashing
}

// The fields of an entry.
const valueField, keyField = 0, 1

var entryTypes sync.Map // by the map's reflect.Type

func entryTypeOf(mapType reflect.Type) *entryType {
	known, ok := entryTypes.Load(mapType)
	if !ok {
		entry := reflect.StructOf([]reflect.StructField{
			valueField: {Name: "Value", Type: mapType.Elem()},
			keyField:   {Name: "Key", Type: mapType.Key()},
		})
		known = &entryType{reflect.SliceOf(entry), int(entry.Size()), int(entry.Field(keyField).Offset), hashingOf(mapType.Key())}
		entryTypes.Store(mapType, known)
	}
	return known.(*entryType)
}

// bytes returns the entry at index i of an array of entries.
func (t *entryType) bytes(entries unsafe.Pointer, i int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(entries, i*t.size)), t.size)
}

// tableType returns a type with the layout of the tables for a type of map.
func tableType(mapType reflect.Type) reflect.Type {
	return reflect.StructOf([]reflect.StructField{
		{Name: "Counts", Type: reflect.TypeFor[[2]int]()},
		{Name: "Links", Type: reflect.TypeFor[[]link]()},
		{Name: "Entries", Type: entryTypeOf(mapType).slice},
	})
}
