//go:build !race

package marshal

// Direct reports whether size bytes are better transferred in place than packed with others.
func Direct(size int64) bool { return Large(size) }

// Copy copies all of src to dst, unseen by the race detector.
func Copy(dst, src []byte) { copy(dst[:len(src)], src) }
