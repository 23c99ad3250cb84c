//go:build !linux

package blank

// release fails, since other systems do not promise zeros.
func release([]byte) bool { return false }
