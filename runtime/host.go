package runtime

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/memory"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Host takes a stub's claims for the host code that is about to run. What that
// code reads is fetched from devices, and their copies of what it writes are dropped.
//
// Its methods take memory as a pointer to it, or as a slice of it.
type Host struct {
	scope *memory.Scope
	err   error // of the claims so far

	// Another goroutine's call may send kept values between a claim and the
	// write, so they are claimed again afterwards.
	written      []extent
	writtenKinds plan.Kinds

	strange bool // the code is unknown, and counts among the strangers
}

// strangers counts the calls whose host code is now running unknown code. That
// claims nothing when a stub returns to it, so meanwhile stubs leave no results on a device.
var strangers atomic.Int64

// An extent is size bytes at p.
type extent struct {
	p    unsafe.Pointer
	size int64
}

// extentOf is what a pointer points to, or as many elements of a slice as count says.
func extentOf(reference any, count func(reflect.Value) int) extent {
	v := reflect.ValueOf(reference)
	x := extent{v.UnsafePointer(), int64(v.Type().Elem().Size())}
	if v.Kind() == reflect.Slice {
		x.size *= int64(count(v))
	} else if x.p == nil {
		x.size = 0
	}
	return x
}

// kindsIn is those of what a pointer or slice refers to.
func kindsIn(reference any) plan.Kinds {
	return plan.Kinds(marshal.KindsOf(reflect.TypeOf(reference).Elem()))
}

// Claim has describe make the claims for the next statement, unless no device holds anything.
// If describe panics, as the statement may be about to, all is claimed. The result is true, for use in conditions.
func (c *Call) Claim(describe func(*Host)) bool {
	h := &c.host
	if h.scope.Idle() {
		h.writtenKinds = plan.AllKinds
		return true
	}
	c.profile.lap(hosting)
	if h.settle(); panics(func() { describe(h) }) {
		h.claimKinds(h.scope.ForHost, plan.AllKinds, plan.AllKinds)
	}
	return c.claimed()
}

// ClaimAll adds all that unknown code, or another goroutine, can reach to the claims for the next statement.
func (c *Call) ClaimAll() bool {
	c.profile.lap(hosting)
	c.host.admitStranger()
	c.host.claimKinds(c.scope.ForStranger, plan.AllKinds, plan.AllKinds)
	return c.claimed()
}

// ClaimAlways makes up for all other claims: from now on, nothing stays on a device after a loop.
func (c *Call) ClaimAlways() {
	c.standing = &standingClaim{plan.AllKinds, plan.AllKinds}
	c.ClaimAll()
}

// claimed unwinds the stub if a claim has failed.
func (c *Call) claimed() bool {
	c.profile.lap(fetching)
	c.check(c.host.takeError())
	return true
}

// Reads claims memory that the code may read.
func (h *Host) Reads(references ...any) {
	for _, r := range references {
		h.claim(extentOf(r, reflect.Value.Len), false)
	}
}

// Writes claims memory that the code may read and write.
func (h *Host) Writes(references ...any) {
	for _, r := range references {
		x := extentOf(r, reflect.Value.Len)
		h.noteRelinks(x, r)
		h.claim(x, true)
	}
}

// Overwrites claims memory that the code will write all of, without reading it.
func (h *Host) Overwrites(references ...any) {
	for _, r := range references {
		if x := extentOf(r, reflect.Value.Len); x.size > 0 {
			h.noteRelinks(x, r)
			h.scope.Zeroed(x.p, x.size, kindsIn(r)) // which forgets the contents, and keeps the room on the device
			h.claim(x, true)
		}
	}
}

// Appends claims slices that the code may append to.
func (h *Host) Appends(slices ...any) {
	for _, s := range slices {
		used, all := extentOf(s, reflect.Value.Len), extentOf(s, reflect.Value.Cap)
		if h.claim(used, false); used.size < all.size {
			h.claim(extent{unsafe.Add(all.p, used.size), all.size - used.size}, true)
		}
	}
}

// ReadsAny claims all values of these kinds that are not private, for reading.
func (h *Host) ReadsAny(kinds ...reflect.Kind) { h.claimKinds(h.scope.ForStranger, setOf(kinds), 0) }

// WritesAny claims all values of these kinds that are not private, for reading and writing.
func (h *Host) WritesAny(kinds ...reflect.Kind) { h.claimKinds(h.scope.ForStranger, 0, setOf(kinds)) }

func setOf(kinds []reflect.Kind) (set plan.Kinds) {
	for _, k := range kinds {
		set |= 1 << k
	}
	return set
}

func (h *Host) claim(x extent, write bool) {
	if x.size == 0 {
		return
	}
	h.note(h.scope.ForHostRange(x.p, x.size, write))
	if write && anyKept() {
		h.written = append(h.written, x)
	}
}

// noteRelinks tells kept values that x is to be written, if the reference to it shows that it holds pointers.
func (h *Host) noteRelinks(x extent, reference any) {
	if anyKept() && marshal.Kinds(kindsIn(reference))&^marshal.Scalars != 0 {
		h.scope.Relinks(x.p, x.size)
	}
}

func (h *Host) claimKinds(claim func(reads, writes plan.Kinds) error, reads, writes plan.Kinds) {
	h.note(claim(reads, writes))
	h.writtenKinds |= writes
}

func (h *Host) admitStranger() {
	if !h.strange {
		h.strange = true
		strangers.Add(1)
	}
}

// settle ends the code that the claims so far were for.
func (h *Host) settle() {
	if (len(h.written) > 0 || h.writtenKinds != 0) && anyKept() {
		h.reclaimKept()
	}
	if h.strange {
		strangers.Add(-1)
	}
	clear(h.written)
	h.written, h.writtenKinds, h.strange = h.written[:0], 0, false
}

// reclaimKept claims the written memory again, through a scope that holds nothing.
func (h *Host) reclaimKept() {
	var kept memory.Scope
	for _, x := range h.written {
		h.note(kept.ForHostRange(x.p, x.size, true))
	}
	if h.writtenKinds != 0 {
		h.note(kept.ForHost(0, h.writtenKinds))
	}
}

// anyKept reports whether the program has kept values.
func anyKept() bool { return !unusedScope.Idle() }

var unusedScope memory.Scope

func (h *Host) note(err error) {
	if h.err == nil {
		h.err = err
	}
}

func (h *Host) takeError() (err error) {
	err, h.err = h.err, nil
	return err
}
