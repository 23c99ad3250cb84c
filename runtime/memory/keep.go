package memory

import (
	"errors"
	"slices"
)

// Kept is a set of values that stay on devices between calls. Its methods may
// be called from any goroutine, and do nothing after Close.
type Kept struct {
	// Both are guarded by the table's lock.
	extents []extent // ordered by address
	err     error    // why some values are not kept
}

// Keep keeps the pointer-free memory that the values reach through pointers,
// slices (up to their lengths), strings, structs and arrays. Nothing is sent
// until a kernel needs it. A value that cannot be kept goes on being copied at
// each call, and Fetch and Close report it.
func Keep(values ...any) *Kept {
	k := new(Kept)
	claims, refusal := claimsOf(k, values)
	for _, c := range claims {
		k.extents = append(k.extents, c.extent)
	}

	t := &residents
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(t.sectionsOf(k), section.hasReplicas) {
		defer unlockAll(t.lockDevices(nil))
	}
	sections := t.sectionsOf(k)
	invalidate(sections...) // the caller expects the values as they are now, whatever an earlier Keep sent
	err := t.regroup(sections, claims)
	if err != nil {
		k.extents = nil
	}
	k.err = errors.Join(refusal, err)
	return k
}

func (t *table) sectionsOf(k *Kept) (sections []section) {
	for _, e := range k.extents {
		sections = t.appendSections(sections, e)
	}
	return sections
}

// Fetch brings the results that are only on devices to the host. It stores only the ranges that kernels may have written.
func (k *Kept) Fetch() error {
	t := &residents
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.fetchLocking(func() []section { return t.sectionsOf(k) })
	return errors.Join(k.err, err)
}

// Update says that the host has changed the values. Results that were not fetched are lost.
func (k *Kept) Update() {
	t := &residents
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(t.sectionsOf(k), section.isDirty) {
		defer unlockAll(t.lockDevices(nil)) // a stage may be writing them
	}
	for _, s := range t.sectionsOf(k) {
		for _, r := range s.replicas {
			r.forget(s.spans)
		}
	}
}

// Close fetches the results and frees the devices' memory, except where another
// Kept still has the values. After an error the values are not kept either.
func (k *Kept) Close() error {
	t := &residents
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(t.sectionsOf(k), section.hasReplicas) {
		defer unlockAll(t.lockDevices(nil))
	}
	sections := t.sectionsOf(k)
	fetchErr := fetch(sections, new(traffic))
	for _, s := range sections {
		s.claims = slices.DeleteFunc(s.claims, func(c claim) bool { return c.owner == k })
	}
	err := errors.Join(k.err, fetchErr, t.regroup(sections, nil))
	k.extents, k.err = nil, nil
	return err
}
