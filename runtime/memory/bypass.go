package memory

import (
	"slices"
	"unsafe"
)

// Bypass reports whether a loop may move the size bytes at p itself, between the host and a device that
// it has locked, and with nothing lost: they are not to stay there, and none of them is there or cheaper to make there.
// If so they count as claimed for writing.
func (s *Scope) Bypass(p unsafe.Pointer, size int64, overwritten bool) bool {
	e := extent{p, size}
	if !s.Once || residents.keepsSome(e) {
		return false
	}
	t, addresses := &s.table, spanSet{e.addresses()}
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(t.sections(addresses), func(s section) bool {
		return s.private || s.hasReplicas() || len(s.zero) > 0 && !overwritten
	}) {
		return false
	}
	t.invalidate(addresses)
	return true
}

func (t *keeper) keepsSome(e extent) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.hasSome(e)
}
