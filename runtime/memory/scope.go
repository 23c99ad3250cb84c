package memory

import (
	"errors"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

// A Scope holds what one call of a stub has left on its device. Its zero value is ready
// to use, by one goroutine at a time. Its claims for the host serve kept values too.
type Scope struct {
	// Once says that the call runs one loop at most once, so that little is worth leaving.
	Once bool

	table   table
	traffic traffic // outside its stages
	keeps   uint64  // residents.version, when the table was last rid of kept values
	used    []*Kept // the graphs that the call has used

	annexes []*table // see Attach
	isAnnex bool
}

// Idle reports whether claims have nothing to do.
func (s *Scope) Idle() bool {
	return s.table.liveKinds.Load() == 0 && !residents.inUse.Load() && len(s.annexes) == 0
}

// Moved returns the bytes that have been copied for the scope outside its stages.
func (s *Scope) Moved() (in, out int64) { return s.traffic.BytesIn, s.traffic.BytesOut }

// Time has the nanoseconds that drivers spend copying for the scope and its stages added to clock, unless that is nil.
func (s *Scope) Time(clock *atomic.Int64) { s.traffic.clock = clock }

func (s *Scope) tables() []*table { return append([]*table{&s.table, &residents.table}, s.annexes...) }

// ForHost prepares for host code that may read and write any value of the given kinds. It fetches
// the memory that has one of them, and what may be written is sent again when a device next needs it.
func (s *Scope) ForHost(reads, writes plan.Kinds) error { return s.claimKinds(reads, writes, false) }

// ForStranger is ForHost for code that cannot reach private memory.
func (s *Scope) ForStranger(reads, writes plan.Kinds) error { return s.claimKinds(reads, writes, true) }

func (s *Scope) claimKinds(reads, writes plan.Kinds, stranger bool) error {
	if residents.inUse.Load() {
		note(&residents.rewritten, marshal.Kinds(writes)&^marshal.Scalars)
	}
	for _, t := range s.tables() {
		if err := t.claimKinds(marshal.Kinds(reads), marshal.Kinds(writes), stranger, &s.traffic); err != nil {
			return err
		}
	}
	return nil
}

// ForHostRange is ForHost for code that reads, and may also write, only the size bytes at p.
func (s *Scope) ForHostRange(p unsafe.Pointer, size int64, write bool) error {
	if size <= 0 {
		return nil
	}
	for _, t := range s.tables() {
		if err := t.claimRange(extent{p, size}.addresses(), write, &s.traffic); err != nil {
			return err
		}
	}
	return nil
}

// Zeroed says that the function has just made or cleared the size bytes at p, which hold
// these kinds. Until the host claims them for writing, a device clears its own copy.
func (s *Scope) Zeroed(p unsafe.Pointer, size int64, kinds plan.Kinds) {
	s.zeroed(extent{p, size}, marshal.Kinds(kinds), false)
}

// Private is Zeroed for new memory that only kernels, and code that claims it
// by address or by ForHost, can reach. Close does not fetch it.
func (s *Scope) Private(p unsafe.Pointer, size int64, kinds plan.Kinds) {
	s.zeroed(extent{p, size}, marshal.Kinds(kinds), true)
}

func (s *Scope) zeroed(e extent, kinds marshal.Kinds, private bool) {
	if e.size <= 0 {
		return
	}
	addresses := spanSet{e.addresses()}
	kept := residents.forget(addresses)
	for _, annex := range s.annexes {
		annex.mu.Lock()
		annex.invalidate(addresses)
		annex.mu.Unlock()
	}
	t := &s.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.tick() {
		t.remove(slices.DeleteFunc(t.surplus(), section.hasReplicas)...)
	}
	if old, _ := t.find(addresses[0]); old.segment == nil && !kept {
		t.add(&segment{parts: []part{{extent: e}}, size: e.size, kinds: kinds, private: private})
	}
	for _, cleared := range t.sections(addresses) {
		cleared.forget()
		if !kept && !cleared.isBundle() {
			cleared.zero.add(cleared.spans)
			note(&t.liveKinds, cleared.kinds)
		}
	}
}

// Drop says that nobody will read what the size bytes at p now hold, so that it need not be fetched.
func (s *Scope) Drop(p unsafe.Pointer, size int64) {
	if size <= 0 {
		return
	}
	addresses := spanSet{extent{p, size}.addresses()}
	residents.forget(addresses)
	t := &s.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.ContainsFunc(t.sections(addresses), section.hasReplicas) {
		defer unlockAll(t.lockDevices(nil))
	}
	var wholes []section
	for _, dropped := range t.sections(addresses) {
		if dropped.forget(); dropped.spans.covers(span{Hi: dropped.size}) {
			wholes = append(wholes, dropped)
		}
	}
	t.remove(wholes...)
}

// Copy copies size bytes on the device, if the newest contents of src are only there,
// hold no pointers and do not overlap dst. Otherwise it does nothing.
func (s *Scope) Copy(dst, src unsafe.Pointer, size int64) (done bool, err error) {
	from := extent{src, size}.addresses()
	if size <= 0 || len(s.annexes) > 0 || length(common(from, extent{dst, size}.addresses())) > 0 {
		return false, nil
	}
	d, kinds := s.table.holderOf(from)
	if d == nil {
		d, kinds = residents.holderOf(from)
	}
	if d == nil || kinds&^marshal.Scalars != 0 {
		return false, nil
	}
	d.Lock()
	defer d.Unlock()
	stage, err := s.Stage(d, marshal.Schema{Shapes: []marshal.Shape{{Size: 1, Kinds: kinds}}}, []marshal.Root{
		{Ptr: dst, Hi: size, Use: marshal.Follow | marshal.Write, Dense: true},
		{Ptr: src, Hi: size, Use: marshal.Follow},
	})
	if err != nil {
		return false, ignoreShortage(err)
	}
	if err = d.driver.Copy(stage.Addr(0), stage.Addr(1), uint64(size)); err == nil {
		err = stage.Commit()
	}
	stage.Discard()
	s.traffic.add(stage.traffic)
	return err == nil, err
}

// holderOf returns a device that has results at some of the addresses, if they lie in one object, and their kinds.
func (t *table) holderOf(addresses span) (*Device, marshal.Kinds) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s, all := t.find(addresses); all {
		for _, r := range s.replicas {
			if r.dirty.meets(s.spanOf(addresses)) {
				return r.device(), s.kinds
			}
		}
	}
	return nil, 0
}

// Close fetches what is only on the device, unless it is private, and frees the device's memory, after an error too.
// It does the same for what kept values have ceased to reach.
func (s *Scope) Close() error { return errors.Join(s.empty(), s.leaveKept()) }

func (s *Scope) empty() error {
	t := &s.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isEmpty() {
		return nil
	}
	defer unlockAll(t.lockDevices(nil))
	var all, visible []section
	for seg := range t.segments() {
		if all = append(all, seg.whole()); !seg.private {
			visible = append(visible, seg.whole())
		}
	}
	err := fetch(visible, &s.traffic)
	t.remove(all...)
	t.summarise()
	return err
}
