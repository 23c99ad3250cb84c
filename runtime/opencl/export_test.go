package opencl

import "github.com/gokernel/gokernel/runtime/driver"

var UseCacheDir = useCacheDir

// CachedBinary gives tests the entry in which d keeps the binary of source.
func CachedBinary(d driver.Device, source string) (load func() []byte, store func([]byte)) {
	entry := d.(*device).cacheEntry(source)
	return entry.load, entry.store
}
