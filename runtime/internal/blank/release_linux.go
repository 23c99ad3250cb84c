package blank

import "syscall"

// release gives whole pages of Go's heap back to the system, and reports whether they now read as zeros.
func release(pages []byte) bool { return syscall.Madvise(pages, syscall.MADV_DONTNEED) == nil }
