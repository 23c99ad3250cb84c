package marshal

import (
	"reflect"
	"strings"
	"time"
	"unsafe"
)

// This file is about the standard types whose bits mean something only in the process that made them.

// zoneOfTime is the Type of the Slot for a time.Time's one pointer, which is its last word.
const zoneOfTime = "time.Time"

// dropMonotonic takes from the time.Time whose pointer lies at an offset the clock reading that counts from the start of this process.
func dropMonotonic(sent []byte, zone int64) {
	var t time.Time
	const numbers = int64(unsafe.Sizeof(t) - unsafe.Sizeof(&t))
	own := unsafe.Slice((*byte)(unsafe.Pointer(&t)), numbers)
	copy(own, sent[zone-numbers:])
	t = t.Round(0)
	copy(sent[zone-numbers:], own)
}

// holdsHandle reports whether a value of type t has a unique.Handle in it, which is compared by its address.
func holdsHandle(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsHandle(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsHandle(field.Type) {
				return true
			}
		}
	}
	return t.PkgPath() == "unique" && strings.HasPrefix(t.Name(), "Handle[")
}
