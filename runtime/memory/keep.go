package memory

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/gokernel/gokernel/marshal"
)

// A keeper is the table of kept values. Its lock guards every Kept too.
type keeper struct {
	table
	keeps     []*Kept
	addresses spanSet // all of theirs; no replica is valid elsewhere
	version   uint64  // changes when addresses are added
	inUse     atomic.Bool
	rewritten atomic.Uint32 // the kinds that host code has claimed for writing, until noteRewritten
}

// residents is the process's keeper.
var residents keeper

// Kept is a set of values that stay on devices between calls. Its methods may
// be called from any goroutine, and do nothing after Close.
type Kept struct {
	shapes []marshal.Shape
	roots  []marshal.Root // copies of the values
	err    error          // why some are not kept
	reached

	pinned   reached                  // the part that only Update and Close release
	adopted  bool                     // it has more than that
	trails   map[*marshal.Shape]trail // by the first shape of their loops
	users    int                      // the scopes that use its graph
	relinked bool                     // a stub may have changed a pointer in it since the last walk
}

// Keep keeps the memory that the values reach through pointers, slices (up to their
// lengths), strings, structs and arrays, and what kernels find behind its interfaces
// and maps. Nothing is sent until a kernel needs it. A value that cannot be kept goes
// on being copied at each call, and Fetch and Close report it.
func Keep(values ...any) *Kept {
	k := new(Kept)
	k.shapes, k.roots, k.err = rootsOf(values)
	found, err := reach(marshal.Schema{Shapes: k.shapes}, k.roots)
	k.err = errors.Join(k.err, err)

	t := &residents
	t.mu.Lock()
	defer t.mu.Unlock()
	t.keeps = append(t.keeps, k)
	t.inUse.Store(true)
	t.invalidate(found.addresses) // the caller expects the values as they are now, whatever an earlier Keep sent
	t.extend(k, found)
	k.pinned.add(found)
	return k
}

// hasSome reports whether some of an extent is kept.
func (t *keeper) hasSome(e extent) bool {
	return t.addresses.meets(e.addresses()) ||
		e.size == 0 && slices.ContainsFunc(t.keeps, func(k *Kept) bool { return k.empties.meets(e.addresses()) })
}

// extend has k keep more.
func (t *keeper) extend(k *Kept, more reached) {
	k.add(more)
	t.addresses.add(more.addresses)
	t.version++
}

// Fetch brings the results that are only on devices to the host. It stores only what kernels have written.
func (k *Kept) Fetch() error {
	t := &residents
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.fetchLocking(func() []section { return t.sections(k.addresses) }, new(traffic))
	return errors.Join(k.err, err)
}

// Update says that the host has changed the values, which may now reach other memory. Results that were not fetched are lost.
func (k *Kept) Update() {
	t := &residents
	t.mu.Lock()
	defer t.mu.Unlock()
	found, err := reach(marshal.Schema{Shapes: k.shapes}, k.roots)
	if err != nil {
		k.err = errors.Join(k.err, err)
	}
	if len(t.holders) > 0 {
		defer unlockAll(t.lockDevices(nil)) // a stage may be writing them
	}
	if !slices.Contains(t.keeps, k) {
		return
	}
	before := k.reached
	k.reached, k.pinned, k.trails, k.adopted, k.relinked = reached{}, reached{}, nil, false, false
	t.extend(k, found)
	k.pinned.add(found)
	for _, addresses := range [...]spanSet{before.addresses, k.addresses} {
		for _, s := range t.sections(addresses) {
			s.forget()
		}
	}
	t.release(before)
}

// Close fetches the results and frees the devices' memory, except where another
// Kept still has the values. After an error the values are not kept either.
func (k *Kept) Close() error {
	t := &residents
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(slices.Concat(t.sections(k.addresses), t.sections(k.empties)), section.hasReplicas) {
		defer unlockAll(t.lockDevices(nil))
	}
	err := errors.Join(k.err, fetch(t.sections(k.addresses), new(traffic)))
	t.keeps = slices.DeleteFunc(t.keeps, func(other *Kept) bool { return other == k })
	t.release(k.reached)
	t.inUse.Store(len(t.keeps) > 0)
	*k = Kept{}
	return err
}

// release stops keeping what no Kept has of some memory. The devices that have it must be locked.
func (t *keeper) release(old reached) {
	addresses := old.addresses
	for _, k := range t.keeps {
		addresses = addresses.minus(k.addresses)
	}
	t.addresses.remove(addresses)
	for _, s := range t.sections(addresses) {
		s.forget()
		for _, r := range s.replicas {
			r.generation++
		}
	}
	t.remove(slices.DeleteFunc(t.sections(union(slices.Concat(addresses, old.empties))), func(s section) bool {
		return slices.ContainsFunc(s.parts, func(p part) bool { return t.hasSome(p.extent) })
	})...)
	t.summarise()
}

// forget drops the devices' copies of some addresses, even if they are the only ones. It reports whether any are kept.
func (t *keeper) forget(addresses spanSet) bool {
	if !t.inUse.Load() {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(t.sections(addresses), section.isDirty) {
		defer unlockAll(t.lockDevices(nil)) // a stage may be writing them
	}
	for _, s := range t.sections(addresses) {
		s.forget()
	}
	return slices.ContainsFunc(addresses, t.addresses.meets)
}
