package memory

import (
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
)

// A use is what a stage does with one segment.
type use struct {
	section             // all that its blocks cover
	first, end int      // those blocks
	replica    *replica // nil unless one of them lies wholly in the segment

	written  spanSet // what kernels may write in the replica
	undoable spanSet // the part of that which the host still has as it was
}

func extentOf(b *marshal.Block) extent { return extent{b.Ptr, b.Size} }

func (e extent) contains(other extent) bool {
	return e.start() <= other.start() && other.end() <= e.end()
}

// place puts the stage's blocks that are wholly kept in replicas, and brings
// those up to date. A block must lie in one piece, so one that is partly kept
// is marshalled like any other, once the host has its newest contents.
func (t *table) place(s *Stage) error {
	if !t.inUse.Load() {
		s.device.stages++
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	s.uses = t.usesOf(s.image)
	if slices.ContainsFunc(s.uses, func(u use) bool { return u.isDirtyBeyond(s.device) }) {
		defer unlockAll(t.lockDevices(s.device))
		s.uses = t.usesOf(s.image)
		sections := make([]section, len(s.uses))
		for i, u := range s.uses {
			sections[i] = u.section
			if own := u.on(s.device); own != nil {
				sections[i].spans = u.spans.minus(own.dirty)
			}
		}
		if err := fetch(sections, &s.traffic); err != nil {
			return err
		}
	}
	s.device.stages++
	if err := t.findReplicas(s); err != nil {
		return err
	}

	var copied []section
	var missing []transfer
	for i := range s.uses {
		u := &s.uses[i]
		needed, rest := u.placeBlocks(s.image)
		if len(rest) > 0 {
			copied = append(copied, section{u.segment, rest})
		}
		if len(needed) == 0 {
			continue
		}
		if spans := needed.minus(u.replica.valid); len(spans) > 0 {
			missing = append(missing, transfer{u.replica, spans})
			t.validKinds.Or(uint32(u.kinds))
		}
	}
	if err := fetch(copied, &s.traffic); err != nil {
		return err
	}
	if err := upload(missing, &s.traffic); err != nil {
		return err
	}
	for i := range s.uses {
		t.beginWriting(&s.uses[i])
	}
	return nil
}

// usesOf returns a use for each segment that the image overlaps.
func (t *table) usesOf(image *marshal.Image) []use {
	blocks := image.Blocks()
	var uses []use
	for i := range blocks {
		e := extentOf(&blocks[i])
		for _, seg := range t.overlapping(e) {
			if uses == nil {
				uses = make([]use, 0, min(len(blocks)-i, len(t.segments)))
			}
			if len(uses) == 0 || uses[len(uses)-1].segment != seg {
				uses = append(uses, use{section: section{segment: seg}, first: i})
			}
			u := &uses[len(uses)-1]
			u.spans.extend(seg.overlap(e))
			u.end = i + 1
		}
	}
	return uses
}

// findReplicas sets the replica of each use that has a block wholly in its segment.
func (t *table) findReplicas(s *Stage) error {
	var lacking []*use
	var segments []*segment
	for i := range s.uses {
		u := &s.uses[i]
		blocks := s.image.Blocks()[u.first:u.end]
		if !slices.ContainsFunc(blocks, func(b marshal.Block) bool { return u.contains(extentOf(&b)) }) {
			continue
		}
		if u.replica = u.on(s.device); u.replica != nil {
			u.replica.lastStage = s.device.stages
		} else {
			lacking, segments = append(lacking, u), append(segments, u.segment)
		}
	}
	err := t.replicate(s, segments)
	for _, u := range lacking {
		u.replica = u.on(s.device)
	}
	return err
}

// placeBlocks places what it can in the replica, and notes the writes there.
// It returns what must be valid in the replica, and what the other blocks cover.
func (u *use) placeBlocks(image *marshal.Image) (needed, rest spanSet) {
	for i := u.first; i < u.end; i++ {
		b := &image.Blocks()[i]
		at := u.overlap(extentOf(b))
		if !u.contains(extentOf(b)) || b.Pointy() || !image.Place(i, u.replica.addr()+uint64(at.Lo)) {
			rest.extend(at)
			continue
		}
		if b.Needed() {
			needed.extend(at)
		}
		for w := range image.Writes(i) {
			u.written.extend(span{Lo: at.Lo + w.Lo, Hi: at.Lo + w.Hi})
		}
	}
	return needed, rest
}

// beginWriting makes what a stage may write dirty before its kernels run.
// Whoever else wants those bytes then waits for the device's lock, and so for the stage's end.
func (t *table) beginWriting(u *use) {
	if len(u.written) == 0 {
		return
	}
	if u.undoable = u.written.minus(u.replica.dirty); len(u.undoable) == 0 {
		return
	}
	invalidate(section{u.segment, u.undoable})
	u.replica.valid.add(u.undoable)
	u.replica.dirty.add(u.undoable)
	t.validKinds.Or(uint32(u.kinds))
	t.dirtyKinds.Or(uint32(u.kinds))
}

// invalidateCopied notes that the host has received an image's writes to blocks that were not placed.
func (t *table) invalidateCopied(image *marshal.Image) {
	if t.validKinds.Load() == 0 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var sections []section
	for i, b := range image.Blocks() {
		if b.Placed() {
			continue
		}
		for w := range image.Writes(i) {
			sections = t.appendSections(sections, extent{unsafe.Add(b.Ptr, w.Lo), w.Hi - w.Lo})
		}
	}
	invalidate(sections...)
}
