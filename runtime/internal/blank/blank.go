// Package blank makes large arrays of zeros that cost nothing until they are touched.
//
// Go clears memory that it reuses, which takes a good part of a second for a
// few gigabytes that only a device will use. Pages that are given back to the
// system read as zeros too.
package blank

import (
	"os"
	"strings"
	"unsafe"
)

// Bytes returns size zeros, which the garbage collector owns and takes to hold no pointers.
func Bytes(size int) []byte {
	var uncleared strings.Builder
	uncleared.Grow(size)
	uncleared.WriteByte(0) // an empty string need not have an address
	b := unsafe.Slice(unsafe.StringData(uncleared.String()), size)
	wipe(b)
	return b
}

// wipe is clear(b).
func wipe(b []byte) {
	page := os.Getpagesize()
	lo := min(int(-uintptr(unsafe.Pointer(unsafe.SliceData(b)))%uintptr(page)), len(b))
	hi := lo + (len(b)-lo)/page*page
	if !release(b[lo:hi]) {
		hi = lo
	}
	clear(b[:lo])
	clear(b[hi:])
}
