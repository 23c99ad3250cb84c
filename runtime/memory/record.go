package memory

import (
	"math/bits"

	"github.com/gokernel/gokernel/marshal"
)

// A record is the host's copy of a replica as it was last sent or fetched. A kernel has
// written what differs from it, whatever other goroutines have done to the host meanwhile.
type record struct {
	bytes []byte  // as long as the segment
	known spanSet // where they are right, if the replica is valid and not proved
}

// records recycles large ones by the logarithm of their size, since fresh pages cost more than filling them.
var records [64]marshal.Recycler[record]

func recyclerFor(size int64) *marshal.Recycler[record] { return &records[bits.Len64(uint64(size))] }

// startRecord has all further transfers of the replica recorded.
func (r *replica) startRecord() {
	if r.record != nil {
		return
	}
	size := r.segment.size
	if marshal.Large(size) {
		r.record = recyclerFor(size).Get()
	} else {
		r.record = new(record)
	}
	if int64(cap(r.record.bytes)) < size {
		r.record.bytes = make([]byte, size)
	}
	*r.record = record{bytes: r.record.bytes[:size]}
}

func (r *record) release() {
	if r != nil && marshal.Large(int64(len(r.bytes))) {
		recyclerFor(int64(len(r.bytes))).Put(r)
	}
}

// inParallel calls work for the pieces of a span, on several goroutines if it is long.
func inParallel(s span, work func(span)) {
	n := int(length(s))
	marshal.Share(n, n, func(lo, hi int) { work(span{Lo: s.Lo + int64(lo), Hi: s.Lo + int64(hi)}) })
}

// gather copies a span from the host to dst, but for the links, which dst has already.
func (r *replica) gather(dst []byte, s span) {
	inParallel(s, func(share span) {
		for at, host := range r.segment.host(share) {
			if r.links == nil {
				marshal.Copy(dst[at-s.Lo:], host)
				continue
			}
			for gap := range r.unlinked(span{Lo: at, Hi: at + int64(len(host))}) {
				marshal.Copy(dst[gap.Lo-s.Lo:], host[gap.Lo-at:gap.Hi-at])
			}
		}
	})
}

// scatter stores on the host those of the device's bytes for a span that differ from sent, or all if that is nil.
func (r *replica) scatter(got, sent []byte, s span) {
	inParallel(s, func(share span) {
		for at, host := range r.segment.host(share) {
			if now := got[at-s.Lo:][:len(host)]; sent == nil {
				marshal.Copy(host, now)
			} else {
				marshal.StoreChanges(host, sent[at-s.Lo:], now)
			}
		}
		if r.record != nil {
			copy(r.record.bytes[share.Lo:share.Hi], got[share.Lo-s.Lo:])
		}
	})
}
