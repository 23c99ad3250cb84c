//go:build !race

package marshal

// Direct reports whether size bytes are better transferred in place than packed with others.
// At 256 KiB, copying them takes about as long as starting another transfer.
func Direct(size int64) bool { return size >= 256<<10 }

// Copy copies all of src to dst, unseen by the race detector.
func Copy(dst, src []byte) { copy(dst[:len(src)], src) }
