package memory

import (
	"iter"
	"slices"
	"sort"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
)

// An extent is a range of host memory within one Go object.
type extent struct {
	ptr  unsafe.Pointer
	size int64
}

func (e extent) start() int64 { return int64(uintptr(e.ptr)) }

// addresses is the span that e takes up. An empty extent has its own address, so that it can be found.
func (e extent) addresses() span { return span{Lo: e.start(), Hi: e.start() + max(e.size, 1)} }

// stretch returns other addresses of the same object.
func (e extent) stretch(to span) extent {
	return extent{unsafe.Add(e.ptr, to.Lo-e.start()), length(to)}
}

// A segment is host memory that lies in one piece on a device. Its spans count from the start of that piece.
type segment struct {
	table    *table
	parts    []part // ordered by address and by offset; a bundle has several
	size     int64
	kinds    marshal.Kinds
	replicas []*replica

	zero    spanSet // where the host has nothing but the zeros that the call itself put there
	private bool    // see Scope.Private
	lastUse uint64  // by its table's clock
	index   int     // where it was last put in a list of sections or uses
}

// A part is one of a segment's objects.
type part struct {
	extent
	offset int64
}

// append adds an object to a bundle. As marshal does, it keeps each end apart
// from the next start, and the host's alignment where vector loads may pay.
func (s *segment) append(e extent) {
	const longEnoughForVectors = 256
	var offset int64
	if len(s.parts) > 0 {
		alignment := int64(wordSize)
		if e.size >= longEnoughForVectors {
			alignment = vectorSize
		}
		offset = s.size + 1
		offset += (e.start() - s.start() - offset) & (alignment - 1)
	}
	if len(s.parts) == cap(s.parts) {
		s.parts = slices.Grow(s.parts, len(s.parts)) // append would copy a long list four times over
	}
	s.parts, s.size = append(s.parts, part{e, offset}), offset+e.size
}

const wordSize, vectorSize = 8, 16

func (s *segment) start() int64   { return s.parts[0].start() }
func (s *segment) isBundle() bool { return len(s.parts) > 1 }

// firstAfter returns the index of the first part that ends after an address.
func (s *segment) firstAfter(address int64) int {
	return sort.Search(len(s.parts), func(i int) bool { return s.parts[i].addresses().Hi > address })
}

// A spot is a part of a segment.
type spot struct {
	*segment
	part int
}

func (s spot) addresses() span { return s.parts[s.part].addresses() }

// offsetOf translates an address in the part.
func (s spot) offsetOf(address int64) int64 {
	return s.parts[s.part].offset + address - s.parts[s.part].start()
}

// spanOf translates the addresses that are in the part. The padding after a
// part goes with its last byte, so that the spans of neighbours join.
func (s spot) spanOf(addresses span) span {
	p := &s.parts[s.part]
	end := p.start() + p.size
	offsets := span{Lo: s.offsetOf(max(addresses.Lo, p.start())), Hi: s.offsetOf(min(addresses.Hi, end))}
	if addresses.Hi >= end && s.part+1 < len(s.parts) {
		offsets.Hi = s.parts[s.part+1].offset
	}
	return offsets
}

// host yields the host's memory for a span, with the offset of each piece.
func (s *segment) host(offsets span) iter.Seq2[int64, []byte] {
	return func(yield func(int64, []byte) bool) {
		first := sort.Search(len(s.parts), func(i int) bool { return s.parts[i].offset+s.parts[i].size > offsets.Lo })
		for i := first; i < len(s.parts) && s.parts[i].offset < offsets.Hi; i++ {
			p := &s.parts[i]
			in := common(offsets, span{Lo: p.offset, Hi: p.offset + p.size})
			if in.Lo < in.Hi && !yield(in.Lo, p.bytes(in)) {
				return
			}
		}
	}
}

//go:nocheckptr
func (p *part) bytes(offsets span) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(p.ptr, offsets.Lo-p.offset)), length(offsets))
}

// unshared returns the spans, or the part of them, that no other goroutine can own, since the call itself
// has made or cleared it. All of that may be stored without comparing, so it has no link but to nil.
func (s *segment) unshared(spans spanSet) spanSet {
	if s.private && s.kinds&^marshal.Scalars == 0 {
		return spans
	}
	return spans.intersect(s.zero)
}

// on returns the segment's replica on d, or nil.
func (s *segment) on(d *Device) *replica {
	for _, r := range s.replicas {
		if r.device() == d {
			return r
		}
	}
	return nil
}

// A section is some of a segment's bytes.
type section struct {
	*segment
	spans spanSet
}

func (s *segment) whole() section {
	all := section{segment: s}
	all.spans.extend(span{Hi: s.size})
	return all
}

func (s section) hasReplicas() bool { return len(s.replicas) > 0 }

// isDirty reports whether a device has the only copy of some of the section.
func (s section) isDirty() bool { return s.isDirtyBeyond(nil) }

// isDirtyBeyond is isDirty for all devices but one.
func (s section) isDirtyBeyond(except *Device) bool {
	return slices.ContainsFunc(s.replicas, func(r *replica) bool {
		return r.device() != except && slices.ContainsFunc(s.spans, r.dirty.meets)
	})
}

// invalidate notes that the host may have changed values of some kinds in the section. It spares what is dirty.
func (s section) invalidate(kinds marshal.Kinds) {
	s.zero.remove(s.spans)
	for _, r := range s.replicas {
		r.valid.remove(s.spans.minus(r.dirty))
		if kinds&s.kinds&^marshal.Scalars != 0 {
			r.unlink(s.spans)
		}
	}
}

// forget drops the devices' copies of the section, even if they are the only ones.
func (s section) forget() {
	for _, r := range s.replicas {
		r.forget(s.spans)
	}
	s.invalidate(allKinds)
}

const allKinds = ^marshal.Kinds(0)
